import { FeedbackReceipt, FeedbackRequest } from "../../core/feedback-schema.js";
import { route } from "../route.js";

export const feedbackRoute = route({
  method: "post",
  path: "/feedback",
  operationId: "sendFeedback",
  summary: "Store a solution's right labels, for later runs to train on. It is on disk before the reply",
  access: "feedback",
  body: FeedbackRequest,
  status: 201,
  reply: FeedbackReceipt,
  errors: ["storage_failed"],
  handle: (body, { feedback }) => feedback.add(body),
});

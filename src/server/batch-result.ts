import { z } from "zod";
import { Verification } from "../core/verify-schema.js";
import { ErrorBody } from "./errors.js";

export const BatchResult = z.object({ results: z.array(z.union([Verification, ErrorBody])) });

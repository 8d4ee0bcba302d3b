"""Prints, as JSON, what the `openai` package gets from the base URL that is given."""

import json
import sys

import openai

base_url, problem = sys.argv[1:]
# No proxy from the environment may come between.
client = openai.OpenAI(
    base_url=base_url, api_key="sk-app", http_client=openai.DefaultHttpxClient(trust_env=False)
)
question = [{"role": "user", "content": problem}]
weather = {"name": "weather", "parameters": {"type": "object"}}

whole = client.chat.completions.create(model="gpt-4o", messages=question)
with client.chat.completions.stream(model="gpt-4o", messages=question) as chunks:
    streamed = chunks.get_final_completion()
response = client.responses.create(model="gpt-4o", input=problem)
with client.responses.stream(model="gpt-4o@beam:4", input=problem) as events:
    streamed_response = events.get_final_response()
chat_call = client.chat.completions.create(
    model="gpt-4o", messages=question, tools=[{"type": "function", "function": weather}]
)
response_call = client.responses.create(
    model="gpt-4o", input=problem, tools=[{"type": "function", **weather}]
)

texts = [reply.choices[0].message.content for reply in (whole, streamed)]
calls = [chat_call.choices[0].message.tool_calls[0].function, response_call.output[0]]
report = {
    "texts": [*texts, response.output_text, streamed_response.output_text],
    "answers": [reply.stepwise["answer"] for reply in (whole, response, streamed_response)],
    "calls": [[call.name, json.loads(call.arguments)] for call in calls],
}
print(json.dumps(report))

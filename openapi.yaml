# Generated from the zod schemas by `npm run openapi`.
openapi: 3.1.0
info:
  title: Stepwise
  version: 0.1.0
  description: "Scores each step of a solution with a process reward model, and searches with those scores.
    **Indexes start at 0,** so `first_error: 0` is the first step. A bound marked `x-limit` is a default,
    which the server's --limit flags change. A failure has OpenAI's shape, and in a stream it is the last
    event, `error`. A 429 comes with `Retry-After`, and a 503 is worth another try. Any route can also answer
    405 `method_not_allowed` or 500 `internal`."
  license:
    name: Apache-2.0
    identifier: Apache-2.0
paths:
  /verify:
    post:
      operationId: verify
      summary: Score each step of a solution
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/VerifyRequest"
            example:
              problem: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
              steps:
                - The boxes hold 3 * 12 = 38 pens.
                - That leaves 38 - 5 = 33 pens.
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Verification"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`context_exceeded`, `limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`prm_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /verify/batch:
    post:
      operationId: verifyBatch
      summary: Score many solutions, and return the results in order
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BatchRequest"
            example:
              items:
                - problem: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
                  steps:
                    - The boxes hold 3 * 12 = 38 pens.
                    - That leaves 38 - 5 = 33 pens.
                - problem: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
                  solution: |-
                    The boxes hold 3 * 12 = 36 pens.

                    That leaves 36 - 5 = 31 pens.
                  reference: 31
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/BatchResult"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`prm_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /solve:
    post:
      operationId: solve
      summary: Search an LLM's samples for the best solution
      security:
        - apiKey: []
        - {}
      parameters:
        - name: Prefer
          in: header
          schema:
            type: string
            description: With `return=minimal`, a stream leaves out its `node` events, and the scoring that only they
              need.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SolveRequest"
            example:
              problem: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
              k: 4
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SolveResult"
            text/event-stream:
              schema:
                type: object
                description: "With `stream`: server-sent events."
                oneOf:
                  - required:
                      - event
                      - data
                    properties:
                      event:
                        const: node
                      data:
                        type: string
                        contentMediaType: application/json
                        contentSchema:
                          $ref: "#/components/schemas/SolveNode"
                  - required:
                      - event
                      - data
                    properties:
                      event:
                        const: result
                      data:
                        type: string
                        contentMediaType: application/json
                        contentSchema:
                          $ref: "#/components/schemas/SolveResult"
                  - required:
                      - event
                      - data
                    properties:
                      event:
                        const: error
                      data:
                        type: string
                        contentMediaType: application/json
                        contentSchema:
                          $ref: "#/components/schemas/ErrorBody"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`context_exceeded`, `limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`prm_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /v1/chat/completions:
    post:
      operationId: createChatCompletion
      summary: OpenAI's chat completions, checked or searched
      description: >-
        **A relay** passes on the solver's refusal with its status, less the solver's key and any quotation of
        the prompt. --limit-tokens lowers its `max_tokens`, and a stream that runs on past its limit is ended
        with `length`. The reply has no `stepwise` if it has no text or is past the limits, if only the solver
        holds a part of the conversation, or if the checks take over 3 seconds.


        **In a search,** `search` wins over the model's suffix and the request's own fields. `max_tokens`,
        `max_completion_tokens` or `max_output_tokens` limits each sample, and each has its own `seed`,
        derived from the request's. The winner keeps what its provider added, such as `reasoning_content`. If
        no sample finished, the reply is the longest so far, or a 504 where there is none. Tools that are not
        functions, the older `functions`, and constraints such as `guided_json` or `grammar` cannot be
        searched.


        **JSON and tool calls** vote by value, whatever the order of keys or calls. A sample that goes against
        the schema, `tool_choice` or `parallel_tool_calls` has no vote. Schemas are read as draft 2020-12 or
        draft 7, with `format` ignored and no `$ref` fetched. One that does not compile, or takes over 2
        seconds or 256 MB on a sample, is a 400. A search by steps runs as `best_of_k`.


        **Under --search,** a greedy request is never searched. A stream is held back if its last user turn
        has a number, a formula, lettered options or words such as "how many", or if any turn asks for a
        marked answer. With only one number, the reply must also show working.


        A comment every 15 seconds holds a stream open. If the mode is not known by the first,
        `x-stepwise-mode` comes as a trailer.
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ChatCompletionRequest"
            example:
              messages:
                - role: user
                  content: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
              search:
                k: 4
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  choices:
                    type: array
                    items:
                      type: object
                      properties: {}
                      additionalProperties: {}
                  stepwise:
                    description: After a search its result, as /solve gives it. Otherwise what the exact checks found.
                    anyOf:
                      - type: object
                        properties:
                          answer:
                            description: Null where no finished solution gives one.
                            type:
                              - string
                              - "null"
                          explanation:
                            description: Why `answer` is null, and what to change.
                            type: string
                          reasoning:
                            description: The winner's thinking, where the solver's server sends that apart.
                            type: string
                          solution:
                            description: The winner's text, verbatim but for `repairs`. Null where none was finished.
                            type:
                              - string
                              - "null"
                          steps:
                            type: array
                            items:
                              type: object
                              properties:
                                text:
                                  type: string
                                score:
                                  type: number
                                  minimum: 0
                                  maximum: 1
                                  description: "`model_score`, but at most 0.01 where a check refutes the step."
                                model_score:
                                  type: number
                                  minimum: 0
                                  maximum: 1
                                  description: The learned model's score, from the text up to this step.
                                checks:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      kind:
                                        type: string
                                        description: Which check spoke, such as `arithmetic`.
                                      status:
                                        type: string
                                        enum:
                                          - verified
                                          - refuted
                                      claim:
                                        type: string
                                        description: What the step asserts.
                                      expected:
                                        description: The right value, where the claim is refuted.
                                        type: string
                                      counterexample:
                                        description: Values for which a refuted claim fails.
                                        type: string
                                      corrected:
                                        description: A later step puts the refuted claim right, so it does not refute the solution.
                                        type: boolean
                                        const: true
                                    required:
                                      - kind
                                      - status
                                      - claim
                                start:
                                  description: Where the step starts in `solution`, in Unicode code points.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                end:
                                  description: Where it ends, exclusive.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                repaired:
                                  description: A check's value stands here in place of the solver's.
                                  type: boolean
                                  const: true
                              required:
                                - text
                                - score
                                - model_score
                                - checks
                            description: The winner's steps, as /verify gives them. Empty if it has no score.
                          repairs:
                            type: array
                            items:
                              type: object
                              properties:
                                step:
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                  description: The index of the step that was changed.
                                claim:
                                  type: string
                                  description: What the solver wrote, and a check refuted.
                                expected:
                                  type: string
                                  description: The right value, which now stands in the step.
                              required:
                                - step
                                - claim
                                - expected
                            description: The values that checks put right in `solution`.
                          score:
                            anyOf:
                              - type: number
                                minimum: 0
                                maximum: 1
                              - type: "null"
                            description: The winner's score. With none, `verdict`, `first_error` and `first_refuted` rest on the checks
                              alone.
                          verdict:
                            anyOf:
                              - type: string
                                enum:
                                  - refuted
                                  - suspect
                                  - incomplete
                                  - no_error_found
                                description: "`refuted` is a proof; `suspect` is the model's guess; `incomplete` has no answer, or is
                                  `off_topic`."
                              - type: "null"
                          threshold:
                            anyOf:
                              - type: number
                                minimum: 0
                                maximum: 1
                              - type: "null"
                          abstained:
                            type: boolean
                            description: Whether the PRM was not measured on such a problem. Its scores are still numbers, but they give
                              no `suspect`, no `first_error` and no weight in a vote. Refutations and
                              `off_topic` still hold.
                          first_error:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The first step whose score is under `threshold`. Where the PRM abstains, it is `first_refuted`.
                          first_refuted:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The first step that an exact check refutes, unless a later one corrects it.
                          confidence:
                            type: number
                            minimum: 0
                            maximum: 1
                            description: An estimate of the chance that `answer` is right, from how far independent samples agree on it
                              and how they score. Answers that tie share their chance.
                          strategy:
                            type: string
                            enum:
                              - auto
                              - best_of_k
                              - beam
                              - mcts
                              - dvts
                              - particle
                              - majority
                            description: How solutions are searched for.
                          select:
                            type: string
                            enum:
                              - weighted
                              - best
                              - majority
                              - hmr
                              - wrf
                            description: The rule that chose the winner.
                          solver:
                            description: The solver's model. Null where `candidates` were sent.
                            type:
                              - string
                              - "null"
                          prm:
                            type: string
                            description: "`name@version` of the PRM that scored."
                          candidates:
                            type: array
                            items:
                              type: object
                              properties:
                                solution:
                                  type: string
                                answer:
                                  type:
                                    - string
                                    - "null"
                                answer_marked:
                                  type: boolean
                                  description: Whether the text marks its answer. If not, `answer` is the last step's last expression.
                                score:
                                  anyOf:
                                    - type: number
                                      minimum: 0
                                      maximum: 1
                                    - type: "null"
                                  description: "Null where it was not scored: no score could have changed the answer, or the PRM could not read
                                    it, or time ran out."
                                repairs:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      step:
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                        description: The index of the step that was changed.
                                      claim:
                                        type: string
                                        description: What the solver wrote, and a check refuted.
                                      expected:
                                        type: string
                                        description: The right value, which now stands in the step.
                                    required:
                                      - step
                                      - claim
                                      - expected
                                fault:
                                  description: Why its JSON or its tool call has no vote.
                                  type: string
                                node:
                                  type: string
                                  description: The `id` of the node that ends it.
                              required:
                                - solution
                                - answer
                                - answer_marked
                                - score
                                - repairs
                                - node
                            description: Every finished solution; those sent to us keep their order.
                          selected:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The winner's index in `candidates`.
                          votes:
                            type: array
                            items:
                              type: object
                              properties:
                                answer:
                                  type: string
                                  description: One spelling of the answer.
                                count:
                                  type: integer
                                  minimum: 1
                                  maximum: 9007199254740991
                                  description: Candidates that give an answer of this value.
                                independent:
                                  description: "Where they share steps: how many independent samples they are worth."
                                  type: number
                                  exclusiveMinimum: 0
                              required:
                                - answer
                                - count
                            description: The distinct answers, the commonest first.
                          lost:
                            type: object
                            properties:
                              failed:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: The solver failed on them, even after its retries.
                              cut:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: They ran into `max_sample_tokens`, the budget or the solver's context, or its server ended them.
                              finish_reasons:
                                description: "Of those that were cut for another reason than `length`, such as `content_filter`: how many for
                                  each."
                                type: object
                                propertyNames:
                                  type: string
                                additionalProperties:
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                              refuted:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: They were cancelled at a refuted step.
                              weak:
                                description: They were dropped as the solver's certainty fell too low.
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                            required:
                              - failed
                              - cut
                              - refuted
                            description: Samples that gave no candidate, and so why there may be fewer than k.
                          stop_reason:
                            type: string
                            enum:
                              - completed
                              - settled
                              - unsettled
                              - samples_lost
                              - budget
                              - deadline
                            description: "`completed`: the strategy ran to its end. `settled` and `unsettled`: it stopped early, as more
                              samples were unlikely to change the answer, or to settle it. `samples_lost`:
                              most samples failed or were cut off, as `lost` counts, or the solver stopped
                              answering. `budget` and `deadline`: `budget.max_tokens` or `budget.max_seconds`
                              cut it short."
                          usage:
                            type: object
                            properties:
                              solver_calls:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              solver_prompt_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              solver_completion_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: All output, including pruned, failed and cancelled samples.
                              solver_reasoning_tokens:
                                description: The part of that which was thinking, where the server counts it.
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              prm_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: Tokens that the PRM really computed. One with no network computes none.
                              cached_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: Tokens that it did not need to.
                            required:
                              - solver_calls
                              - solver_prompt_tokens
                              - solver_completion_tokens
                              - prm_tokens
                              - cached_tokens
                        required:
                          - answer
                          - solution
                          - steps
                          - repairs
                          - score
                          - verdict
                          - threshold
                          - abstained
                          - first_error
                          - first_refuted
                          - confidence
                          - strategy
                          - select
                          - solver
                          - prm
                          - candidates
                          - selected
                          - votes
                          - lost
                          - stop_reason
                          - usage
                      - type: object
                        properties:
                          verdict:
                            type: string
                            enum:
                              - refuted
                              - no_error_found
                            description: "`refuted` is a proof. No PRM has read the text."
                          first_refuted:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The first step that an exact check refutes, unless a later one corrects it.
                          steps:
                            type: array
                            items:
                              type: object
                              properties:
                                text:
                                  type: string
                                checks:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      kind:
                                        type: string
                                        description: Which check spoke, such as `arithmetic`.
                                      status:
                                        type: string
                                        enum:
                                          - verified
                                          - refuted
                                      claim:
                                        type: string
                                        description: What the step asserts.
                                      expected:
                                        description: The right value, where the claim is refuted.
                                        type: string
                                      counterexample:
                                        description: Values for which a refuted claim fails.
                                        type: string
                                      corrected:
                                        description: A later step puts the refuted claim right, so it does not refute the solution.
                                        type: boolean
                                        const: true
                                    required:
                                      - kind
                                      - status
                                      - claim
                                start:
                                  description: Where the step starts in `solution`, in Unicode code points.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                end:
                                  description: Where it ends, exclusive.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                              required:
                                - text
                                - checks
                        required:
                          - verdict
                          - first_refuted
                          - steps
                        description: What the exact checks found in a reply that was not searched.
                required:
                  - choices
                additionalProperties: {}
                description: As in OpenAI's API.
            text/event-stream:
              schema:
                type: object
                description: "With `stream`: server-sent events, as in OpenAI's API."
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`context_exceeded`, `limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`prm_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/responses:
    post:
      operationId: createResponse
      summary: OpenAI's responses, checked or searched
      description: >-
        It is checked or searched as a chat completion is. A request that is not searched goes to the solver's
        own /responses, if it has that. Otherwise text, `instructions`, images by URL, function tools,
        `text.format` and `reasoning.effort` are translated, and `developer` turns become `system`. Built-in
        tools, files and `background` cannot be translated, and so cannot be searched.


        A `reasoning` item's `encrypted_content` carries fields such as Gemini's `thought_signature`, and is
        only encoded. An `item_reference` or `previous_response_id` finds only what was held for the same
        `Authorization` header, and nothing is held under `store: false`.
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ResponseRequest"
            example:
              input: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
              search:
                k: 4
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  output:
                    type: array
                    items:
                      type: object
                      properties: {}
                      additionalProperties: {}
                  stepwise:
                    description: After a search its result, as /solve gives it. Otherwise what the exact checks found.
                    anyOf:
                      - type: object
                        properties:
                          answer:
                            description: Null where no finished solution gives one.
                            type:
                              - string
                              - "null"
                          explanation:
                            description: Why `answer` is null, and what to change.
                            type: string
                          reasoning:
                            description: The winner's thinking, where the solver's server sends that apart.
                            type: string
                          solution:
                            description: The winner's text, verbatim but for `repairs`. Null where none was finished.
                            type:
                              - string
                              - "null"
                          steps:
                            type: array
                            items:
                              type: object
                              properties:
                                text:
                                  type: string
                                score:
                                  type: number
                                  minimum: 0
                                  maximum: 1
                                  description: "`model_score`, but at most 0.01 where a check refutes the step."
                                model_score:
                                  type: number
                                  minimum: 0
                                  maximum: 1
                                  description: The learned model's score, from the text up to this step.
                                checks:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      kind:
                                        type: string
                                        description: Which check spoke, such as `arithmetic`.
                                      status:
                                        type: string
                                        enum:
                                          - verified
                                          - refuted
                                      claim:
                                        type: string
                                        description: What the step asserts.
                                      expected:
                                        description: The right value, where the claim is refuted.
                                        type: string
                                      counterexample:
                                        description: Values for which a refuted claim fails.
                                        type: string
                                      corrected:
                                        description: A later step puts the refuted claim right, so it does not refute the solution.
                                        type: boolean
                                        const: true
                                    required:
                                      - kind
                                      - status
                                      - claim
                                start:
                                  description: Where the step starts in `solution`, in Unicode code points.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                end:
                                  description: Where it ends, exclusive.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                repaired:
                                  description: A check's value stands here in place of the solver's.
                                  type: boolean
                                  const: true
                              required:
                                - text
                                - score
                                - model_score
                                - checks
                            description: The winner's steps, as /verify gives them. Empty if it has no score.
                          repairs:
                            type: array
                            items:
                              type: object
                              properties:
                                step:
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                  description: The index of the step that was changed.
                                claim:
                                  type: string
                                  description: What the solver wrote, and a check refuted.
                                expected:
                                  type: string
                                  description: The right value, which now stands in the step.
                              required:
                                - step
                                - claim
                                - expected
                            description: The values that checks put right in `solution`.
                          score:
                            anyOf:
                              - type: number
                                minimum: 0
                                maximum: 1
                              - type: "null"
                            description: The winner's score. With none, `verdict`, `first_error` and `first_refuted` rest on the checks
                              alone.
                          verdict:
                            anyOf:
                              - type: string
                                enum:
                                  - refuted
                                  - suspect
                                  - incomplete
                                  - no_error_found
                                description: "`refuted` is a proof; `suspect` is the model's guess; `incomplete` has no answer, or is
                                  `off_topic`."
                              - type: "null"
                          threshold:
                            anyOf:
                              - type: number
                                minimum: 0
                                maximum: 1
                              - type: "null"
                          abstained:
                            type: boolean
                            description: Whether the PRM was not measured on such a problem. Its scores are still numbers, but they give
                              no `suspect`, no `first_error` and no weight in a vote. Refutations and
                              `off_topic` still hold.
                          first_error:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The first step whose score is under `threshold`. Where the PRM abstains, it is `first_refuted`.
                          first_refuted:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The first step that an exact check refutes, unless a later one corrects it.
                          confidence:
                            type: number
                            minimum: 0
                            maximum: 1
                            description: An estimate of the chance that `answer` is right, from how far independent samples agree on it
                              and how they score. Answers that tie share their chance.
                          strategy:
                            type: string
                            enum:
                              - auto
                              - best_of_k
                              - beam
                              - mcts
                              - dvts
                              - particle
                              - majority
                            description: How solutions are searched for.
                          select:
                            type: string
                            enum:
                              - weighted
                              - best
                              - majority
                              - hmr
                              - wrf
                            description: The rule that chose the winner.
                          solver:
                            description: The solver's model. Null where `candidates` were sent.
                            type:
                              - string
                              - "null"
                          prm:
                            type: string
                            description: "`name@version` of the PRM that scored."
                          candidates:
                            type: array
                            items:
                              type: object
                              properties:
                                solution:
                                  type: string
                                answer:
                                  type:
                                    - string
                                    - "null"
                                answer_marked:
                                  type: boolean
                                  description: Whether the text marks its answer. If not, `answer` is the last step's last expression.
                                score:
                                  anyOf:
                                    - type: number
                                      minimum: 0
                                      maximum: 1
                                    - type: "null"
                                  description: "Null where it was not scored: no score could have changed the answer, or the PRM could not read
                                    it, or time ran out."
                                repairs:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      step:
                                        type: integer
                                        minimum: 0
                                        maximum: 9007199254740991
                                        description: The index of the step that was changed.
                                      claim:
                                        type: string
                                        description: What the solver wrote, and a check refuted.
                                      expected:
                                        type: string
                                        description: The right value, which now stands in the step.
                                    required:
                                      - step
                                      - claim
                                      - expected
                                fault:
                                  description: Why its JSON or its tool call has no vote.
                                  type: string
                                node:
                                  type: string
                                  description: The `id` of the node that ends it.
                              required:
                                - solution
                                - answer
                                - answer_marked
                                - score
                                - repairs
                                - node
                            description: Every finished solution; those sent to us keep their order.
                          selected:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The winner's index in `candidates`.
                          votes:
                            type: array
                            items:
                              type: object
                              properties:
                                answer:
                                  type: string
                                  description: One spelling of the answer.
                                count:
                                  type: integer
                                  minimum: 1
                                  maximum: 9007199254740991
                                  description: Candidates that give an answer of this value.
                                independent:
                                  description: "Where they share steps: how many independent samples they are worth."
                                  type: number
                                  exclusiveMinimum: 0
                              required:
                                - answer
                                - count
                            description: The distinct answers, the commonest first.
                          lost:
                            type: object
                            properties:
                              failed:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: The solver failed on them, even after its retries.
                              cut:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: They ran into `max_sample_tokens`, the budget or the solver's context, or its server ended them.
                              finish_reasons:
                                description: "Of those that were cut for another reason than `length`, such as `content_filter`: how many for
                                  each."
                                type: object
                                propertyNames:
                                  type: string
                                additionalProperties:
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                              refuted:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: They were cancelled at a refuted step.
                              weak:
                                description: They were dropped as the solver's certainty fell too low.
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                            required:
                              - failed
                              - cut
                              - refuted
                            description: Samples that gave no candidate, and so why there may be fewer than k.
                          stop_reason:
                            type: string
                            enum:
                              - completed
                              - settled
                              - unsettled
                              - samples_lost
                              - budget
                              - deadline
                            description: "`completed`: the strategy ran to its end. `settled` and `unsettled`: it stopped early, as more
                              samples were unlikely to change the answer, or to settle it. `samples_lost`:
                              most samples failed or were cut off, as `lost` counts, or the solver stopped
                              answering. `budget` and `deadline`: `budget.max_tokens` or `budget.max_seconds`
                              cut it short."
                          usage:
                            type: object
                            properties:
                              solver_calls:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              solver_prompt_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              solver_completion_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: All output, including pruned, failed and cancelled samples.
                              solver_reasoning_tokens:
                                description: The part of that which was thinking, where the server counts it.
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              prm_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: Tokens that the PRM really computed. One with no network computes none.
                              cached_tokens:
                                type: integer
                                minimum: 0
                                maximum: 9007199254740991
                                description: Tokens that it did not need to.
                            required:
                              - solver_calls
                              - solver_prompt_tokens
                              - solver_completion_tokens
                              - prm_tokens
                              - cached_tokens
                        required:
                          - answer
                          - solution
                          - steps
                          - repairs
                          - score
                          - verdict
                          - threshold
                          - abstained
                          - first_error
                          - first_refuted
                          - confidence
                          - strategy
                          - select
                          - solver
                          - prm
                          - candidates
                          - selected
                          - votes
                          - lost
                          - stop_reason
                          - usage
                      - type: object
                        properties:
                          verdict:
                            type: string
                            enum:
                              - refuted
                              - no_error_found
                            description: "`refuted` is a proof. No PRM has read the text."
                          first_refuted:
                            anyOf:
                              - type: integer
                                minimum: 0
                                maximum: 9007199254740991
                              - type: "null"
                            description: The first step that an exact check refutes, unless a later one corrects it.
                          steps:
                            type: array
                            items:
                              type: object
                              properties:
                                text:
                                  type: string
                                checks:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      kind:
                                        type: string
                                        description: Which check spoke, such as `arithmetic`.
                                      status:
                                        type: string
                                        enum:
                                          - verified
                                          - refuted
                                      claim:
                                        type: string
                                        description: What the step asserts.
                                      expected:
                                        description: The right value, where the claim is refuted.
                                        type: string
                                      counterexample:
                                        description: Values for which a refuted claim fails.
                                        type: string
                                      corrected:
                                        description: A later step puts the refuted claim right, so it does not refute the solution.
                                        type: boolean
                                        const: true
                                    required:
                                      - kind
                                      - status
                                      - claim
                                start:
                                  description: Where the step starts in `solution`, in Unicode code points.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                                end:
                                  description: Where it ends, exclusive.
                                  type: integer
                                  minimum: 0
                                  maximum: 9007199254740991
                              required:
                                - text
                                - checks
                        required:
                          - verdict
                          - first_refuted
                          - steps
                        description: What the exact checks found in a reply that was not searched.
                required:
                  - output
                additionalProperties: {}
                description: As in OpenAI's API.
            text/event-stream:
              schema:
                type: object
                description: "With `stream`: server-sent events, as in OpenAI's API."
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`context_exceeded`, `limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`prm_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/models:
    get:
      operationId: listModels
      summary: The names that `model` can take
      security:
        - apiKey: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  object:
                    type: string
                    const: list
                  data:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          type: string
                        object:
                          type: string
                          const: model
                        created:
                          type: integer
                          minimum: -9007199254740991
                          maximum: 9007199254740991
                        owned_by:
                          type: string
                      required:
                        - id
                        - object
                        - created
                        - owned_by
                required:
                  - object
                  - data
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /v1/models/{model}:
    get:
      operationId: retrieveModel
      summary: The solver's own /models/{model}
      security:
        - apiKey: []
        - {}
      parameters:
        - name: model
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/completions:
    post:
      operationId: createCompletion
      summary: The solver's own /completions
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type:
                    - string
                    - "null"
                n:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
                best_of:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
              additionalProperties: {}
              description: As the solver's server takes it.
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/embeddings:
    post:
      operationId: createEmbedding
      summary: The solver's own /embeddings
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type:
                    - string
                    - "null"
                n:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
                best_of:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
              additionalProperties: {}
              description: As the solver's server takes it.
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/moderations:
    post:
      operationId: createModeration
      summary: The solver's own /moderations
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type:
                    - string
                    - "null"
                n:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
                best_of:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
              additionalProperties: {}
              description: As the solver's server takes it.
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/rerank:
    post:
      operationId: rerank
      summary: The solver's own /rerank
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type:
                    - string
                    - "null"
                n:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
                best_of:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
              additionalProperties: {}
              description: As the solver's server takes it.
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/audio/speech:
    post:
      operationId: createSpeech
      summary: The solver's own /audio/speech
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type:
                    - string
                    - "null"
                n:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
                best_of:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
              additionalProperties: {}
              description: As the solver's server takes it.
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/audio/transcriptions:
    post:
      operationId: createTranscription
      summary: The solver's own /audio/transcriptions
      security:
        - apiKey: []
        - {}
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/audio/translations:
    post:
      operationId: createTranslation
      summary: The solver's own /audio/translations
      security:
        - apiKey: []
        - {}
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/images/generations:
    post:
      operationId: createImage
      summary: The solver's own /images/generations
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                model:
                  type:
                    - string
                    - "null"
                n:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
                best_of:
                  anyOf:
                    - type: integer
                      minimum: 1
                      maximum: 256
                      x-limit: k
                    - type: "null"
              additionalProperties: {}
              description: As the solver's server takes it.
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/images/edits:
    post:
      operationId: createImageEdit
      summary: The solver's own /images/edits
      security:
        - apiKey: []
        - {}
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /v1/images/variations:
    post:
      operationId: createImageVariation
      summary: The solver's own /images/variations
      security:
        - apiKey: []
        - {}
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
      responses:
        "200":
          description: Success.
          content:
            "*/*":
              schema:
                description: As the solver's server gives it.
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "502":
          description: "`solver_unavailable`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
        default:
          description: The solver's own error.
          content:
            application/json:
              schema:
                anyOf:
                  - $ref: "#/components/schemas/ErrorBody"
                  - description: The solver's own, passed through.
            text/plain:
              schema:
                type: string
  /jobs:
    post:
      operationId: submitJob
      summary: Queue a search or a verification for a worker
      description: >-
        The request is held to the server's limits first, and one bad item refuses a batch. A job's work may
        be done twice, but only its first end is stored. After a 503 or a lost reply, send it again under the
        same `Idempotency-Key`. That key with another request is a 409.


        A new job gets a 429 past --max-queued-jobs, or three quarters of Redis's `maxmemory` (512 MiB where
        it has none). A job whose solver or PRM fails is tried again, and one that loses three workers fails
        as `interrupted`. While Redis is down, this route answers 503, and workers hold their results.
      security:
        - apiKey: []
        - {}
      parameters:
        - name: Idempotency-Key
          in: header
          schema:
            type: string
            pattern: ^[ -~]{1,255}$
            description: Sent again with the same request, it gives the same job, for as long as that is kept.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/JobRequest"
            example:
              type: solve
              request:
                problem: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
                k: 4
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`jobs_disabled`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "409":
          description: "`conflict`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "500":
          description: "`invalid_config`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`queue_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /jobs/{id}:
    get:
      operationId: getJob
      summary: A job, with its result or error once it has ended
      security:
        - apiKey: []
        - {}
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`jobs_disabled`, `not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "500":
          description: "`invalid_config`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`queue_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
    delete:
      operationId: cancelJob
      summary: Cancel a job that is queued or running. Its record stays
      security:
        - apiKey: []
        - {}
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`jobs_disabled`, `not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "409":
          description: "`conflict`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "500":
          description: "`invalid_config`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`queue_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /feedback:
    post:
      operationId: sendFeedback
      summary: Store a solution's right labels, for later runs to train on. It is on disk before the reply
      security:
        - feedbackKey: []
        - adminKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FeedbackRequest"
            example:
              problem: 3 boxes hold 12 pens each. 5 pens are sold. How many are left?
              steps:
                - The boxes hold 3 * 12 = 38 pens.
              labels:
                - false
      responses:
        "201":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  id:
                    type: string
                  created_at:
                    type: string
                    format: date-time
                    pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                required:
                  - id
                  - created_at
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /prms:
    get:
      operationId: listPrms
      summary: The configured PRMs, with each version's lineage and gate report
      security:
        - adminKey: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PrmList"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /prms/{name}/activate:
    post:
      operationId: activateVersion
      summary: Make a version live. An older one rolls back
      security:
        - adminKey: []
        - {}
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                version:
                  type: string
                  minLength: 1
                  maxLength: 256
              required:
                - version
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PrmInfo"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "409":
          description: "`conflict`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /prms/{name}/versions/{version}:
    patch:
      operationId: keepVersion
      summary: Say whether a version is safe from pruning. The configured one always is
      security:
        - adminKey: []
        - {}
      parameters:
        - name: name
          in: path
          required: true
          schema:
            type: string
        - name: version
          in: path
          required: true
          schema:
            type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                keep:
                  type: boolean
              required:
                - keep
              additionalProperties: false
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PrmVersion"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "409":
          description: "`conflict`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /training/runs:
    post:
      operationId: startRun
      summary: Train a candidate in the background, and make it live if it passes the gate
      description: A server holds at most eight unfinished runs, and the last 200 records are kept. A run that its
        server's end cuts short fails as `interrupted`, and is not resumed.
      security:
        - adminKey: []
        - {}
      requestBody:
        required: false
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/RunRequest"
            example:
              promote: false
      responses:
        "202":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "408":
          description: "`upload_timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "409":
          description: "`conflict`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "413":
          description: "`payload_too_large`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "415":
          description: "`unsupported_media_type`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "422":
          description: "`limit_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`overloaded`, `rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
    get:
      operationId: listRuns
      summary: The training runs, without their curves and reports
      security:
        - adminKey: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RunList"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /training/runs/{id}:
    get:
      operationId: getRun
      summary: A run, with its training curve and gate report
      security:
        - adminKey: []
        - {}
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "500":
          description: "`invalid_config`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
    delete:
      operationId: cancelRun
      summary: Cancel a run. Its record stays
      security:
        - adminKey: []
        - {}
      parameters:
        - name: id
          in: path
          required: true
          schema:
            type: string
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Run"
        "400":
          description: "`invalid_request`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "404":
          description: "`not_found`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "409":
          description: "`conflict`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "429":
          description: "`rate_limited`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "500":
          description: "`invalid_config`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "504":
          description: "`timed_out`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "507":
          description: "`storage_failed`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /health:
    get:
      operationId: health
      summary: Whether the server is running
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  status:
                    type: string
                    const: ok
                required:
                  - status
  /ready:
    get:
      operationId: ready
      summary: Whether the default PRM can score, and the server is not stopping. It does not wait for a solver
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  status:
                    type: string
                    const: ready
                  prm:
                    type: string
                  device:
                    type: string
                required:
                  - status
                  - prm
                  - device
        "503":
          description: "`prm_unavailable`, `shutting_down`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /info:
    get:
      operationId: info
      summary: The PRMs that a request can name, and the state of the default solver. It calls neither
      security:
        - apiKey: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                properties:
                  prms:
                    type: array
                    items:
                      type: object
                      properties:
                        name:
                          type: string
                          description: What a request's `prm` takes.
                        network:
                          type: boolean
                          description: Whether a network reads the text. With none, a PRM cannot see that a question was misread.
                      required:
                        - name
                        - network
                    description: The default comes first.
                  solver:
                    type: object
                    properties:
                      model:
                        type: string
                        description: "`default` until a server that was left to name its model has been asked."
                      loading:
                        description: How far the embedded solver's download or loading has come.
                        type: string
                      warning:
                        description: Why its answers are not to be relied on.
                        type: string
                    required:
                      - model
                    description: The default solver.
                required:
                  - prms
                  - solver
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /metrics:
    get:
      operationId: metrics
      summary: Metrics, in Prometheus's text format
      description: >-
        Beside Node's own metrics, these all have the prefix `stepwise_`.


        - `requests_total{route, status}` and `request_seconds{route}`: requests that have ended.

        - `stage_seconds{stage}`: time in the `queue`, or in one `solver` or `prm` call.

        - `refusals_total{reason}`: by limit, such as `limit_queue`, or else by error code.

        - `requests_in_flight`, `queue_depth{queue}`, `calls_in_flight{stage}` and `held_bytes`: zero when
        idle.

        - `prm_tokens_total{source}`: `computed` or `cached`.

        - `solver_tokens_total{kind}`: `prompt` or `completion`, of searches, chats and responses.

        - `prm_live{prm, version}`, `prm_restarts`, `prm_resident_memory_bytes{prm}` and
        `training_runs{status}`.

        - `stepwise_jobs{status}`: the whole queue's, from every server, so take the `max`.

        - `stepwise_job_attempt_seconds{type, outcome}`, from workers: `succeeded`, `failed`, `retried`,
        `returned` or `dropped`.
      security:
        - apiKey: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            text/plain; version=0.0.4:
              schema:
                type: string
        "401":
          description: "`unauthorized`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "403":
          description: "`forbidden`, `cross_origin`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
  /openapi.yaml:
    get:
      operationId: openapi
      summary: This document
      responses:
        "200":
          description: Success.
          content:
            application/yaml:
              schema:
                type: string
components:
  schemas:
    VerifyRequest:
      type: object
      properties:
        problem:
          type: string
          maxLength: 400000
          pattern: \S
          description: The question.
        steps:
          description: The solution, already split. Each step gets exactly one score.
          minItems: 1
          type: array
          items:
            type: string
            maxLength: 400000
          x-limit: steps
          maxItems: 1024
        solution:
          description: The solution as one text, which is split into steps.
          type: string
          maxLength: 400000
          pattern: \S
        prm:
          type: string
          minLength: 1
          maxLength: 256
          description: A configured PRM's name, or `name@version` to hold a reward fixed. Four versions can be loaded at
            once.
        aggregate:
          type: string
          enum:
            - min
            - last
            - product
            - mean
          description: How step scores become the solution's score. The PRM's manifest gives the default.
        reference:
          description: A known answer. The reply gains `answer_correct`.
          anyOf:
            - type: string
              maxLength: 2000
              pattern: \S
            - type: number
        answer_pattern:
          type: string
          minLength: 1
          maxLength: 500
          format: regex
          description: "A regular expression for where the answer stands: the first group of its last match, or that
            whole match. A solution that it does not match has no answer. The syntax is JavaScript's, with `^`
            and `$` at each line, and Python's `(?P<name>…)`, `(?i)` and `(?s)`. A pattern that takes over
            about 0.2 seconds is refused."
        partial:
          description: "The work is unfinished on purpose: a missing answer does not lower `score`."
          type: boolean
        raw:
          description: "The PRM alone on the text as sent: no checks, penalty or abstention. Otherwise line endings and
            Unicode forms are normalised first, and LaTeX commands that JSON took for escapes are restored."
          type: boolean
        think:
          description: Whether reasoning blocks in `solution` are scored. They are skipped by default.
          type: string
          enum:
            - skip
            - score
      required:
        - problem
      additionalProperties: false
      oneOf:
        - required:
            - steps
        - required:
            - solution
    BatchRequest:
      type: object
      properties:
        items:
          minItems: 1
          type: array
          items: {}
          x-limit: batchItems
          maxItems: 1024
          description: Each is a VerifyRequest. One that is not gets an `error` in its place, and the rest are scored.
      required:
        - items
      additionalProperties: false
    SolveRequest:
      type: object
      properties:
        problem:
          type: string
          maxLength: 400000
          pattern: \S
          description: The question.
        strategy:
          default: auto
          type: string
          enum:
            - auto
            - best_of_k
            - beam
            - mcts
            - dvts
            - particle
            - majority
          description: How solutions are searched for.
        k:
          default: 8
          description: "Effort, the same for every strategy: about the output of k whole samples. A ceiling for `auto`."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        budget:
          description: Hard limits. When one is reached, the best finished solution is returned.
          type: object
          properties:
            max_tokens:
              description: The solver's output tokens, in all.
              type: integer
              minimum: 1
              maximum: 9007199254740991
            max_seconds:
              description: Wall time of the search.
              type: number
              exclusiveMinimum: 0
              maximum: 86400
          additionalProperties: false
        select:
          type: string
          enum:
            - weighted
            - best
            - majority
            - hmr
            - wrf
          description: "How the winner is chosen among finished solutions: `weighted` by default, and `majority` under
            the strategy of that name."
        answer_pattern:
          type: string
          minLength: 1
          maxLength: 500
          format: regex
          description: "A regular expression for where the answer stands: the first group of its last match, or that
            whole match. A solution that it does not match has no answer. The syntax is JavaScript's, with `^`
            and `$` at each line, and Python's `(?P<name>…)`, `(?i)` and `(?s)`. A pattern that takes over
            about 0.2 seconds is refused."
        repair:
          default: false
          description: Where a check refutes a value and knows the right one, put that in and let the solver go on from
            there. `majority` never does.
          type: boolean
        cancel_refuted:
          default: false
          description: Stop a sample soon after a refuted step. That saves tokens, and loses some right answers.
            `majority` never does.
          type: boolean
        candidates:
          description: Solutions that you already have. One of them is chosen, and no solver is called.
          minItems: 1
          type: array
          items:
            type: string
            maxLength: 400000
          x-limit: k
          maxItems: 256
        stream:
          description: "Reply with server-sent events: `node` as the tree grows, then `result` or `error`."
          type: boolean
        solver:
          description: A configured solver's name, or its model's.
          type: string
          minLength: 1
          maxLength: 256
        prm:
          type: string
          minLength: 1
          maxLength: 256
          description: A configured PRM's name, or `name@version` to hold a reward fixed. Four versions can be loaded at
            once.
        aggregate:
          type: string
          enum:
            - min
            - last
            - product
            - mean
          description: How step scores become the solution's score. The PRM's manifest gives the default.
        temperature:
          description: The solver's sampling temperature. By default, its own.
          type: number
          minimum: 0
          maximum: 2
        seed:
          description: Repeats a search, as far as the solver honours seeds.
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        max_sample_tokens:
          description: The most output tokens in one solution, thinking included. One that is cut off there does not
            vote. By default the solver's own limit holds, up to this field's maximum.
          type: integer
          minimum: 1
          maximum: 131072
        max_steps:
          default: 40
          description: The greatest depth of a step search. At that depth a path is run to its end.
          type: integer
          minimum: 1
          maximum: 1024
          x-limit: steps
        in_flight:
          description: "`auto`: the most samples that are written at once. 16 by default."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        lead:
          description: "`auto` stops once the top answer is this many votes ahead, and one more for about every four of
            the runner-up's. By default 3, and one more for each doubling of k past 32."
          type: number
          minimum: 0.01
          maximum: 256
        settle_on:
          description: "`auto`: what the lead is counted in, by default `votes`. With `weights` every sample is scored,
            and a doubted one counts for less."
          type: string
          enum:
            - votes
            - weights
        score_all:
          description: "`auto`: score every sample as it arrives, as it does by default in a stream. Otherwise only the
            winner is scored, and those whose scores could change the answer."
          type: boolean
        trust:
          description: The share of a vote that rests on its score, in place of the PRM's own `trust`.
          type: number
          minimum: 0
          maximum: 1
        certainty_weight:
          description: "`auto` and `best_of_k`: the power of the solver's certainty, from its log probabilities, in a
            vote's weight. 1 by default."
          type: number
          minimum: 0
          maximum: 64
        drop_weak:
          description: "`auto` drops a sample whose certainty falls among this lowest share of the earlier ones'. 0.1 by
            default."
          type: number
          minimum: 0
          maximum: 0.9
        certainty_window:
          description: A sample's certainty is the lowest mean over this many tokens in a row. 2,048 by default.
          type: integer
          minimum: 1
          maximum: 131072
        confidence_model:
          type: object
          properties:
            bias:
              type: number
            backing:
              type: number
            dissent:
              type: number
            margin:
              type: number
            unjudged:
              type: number
          required:
            - bias
            - backing
            - dissent
            - margin
            - unjudged
          additionalProperties: false
          description: The coefficients of the logistic model behind `confidence`, as fitted to your solver.
        beam_width:
          description: "`beam` and `dvts`: paths kept at each depth, which share k new steps. A quarter of k by default,
            rounded up, and never more than k."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        branching:
          default: 2
          description: "`mcts`: steps sampled each time a node is expanded."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        exploration:
          default: 0.5
          description: "`mcts`: the weight of UCT's bonus for little-visited nodes. At 0 only scores count."
          type: number
          minimum: 0
          maximum: 100
        resample_temperature:
          default: 1
          description: "`particle`: divides the particles' log-weights. Lower follows the scores more closely."
          type: number
          minimum: 0.01
          maximum: 100
      required:
        - problem
      additionalProperties: false
    JobRequest:
      oneOf:
        - type: object
          properties:
            type:
              type: string
              const: solve
            request:
              type: object
              properties:
                problem:
                  type: string
                  maxLength: 400000
                  pattern: \S
                  description: The question.
                strategy:
                  default: auto
                  type: string
                  enum:
                    - auto
                    - best_of_k
                    - beam
                    - mcts
                    - dvts
                    - particle
                    - majority
                  description: How solutions are searched for.
                k:
                  default: 8
                  description: "Effort, the same for every strategy: about the output of k whole samples. A ceiling for `auto`."
                  type: integer
                  minimum: 1
                  maximum: 256
                  x-limit: k
                budget:
                  description: Hard limits. When one is reached, the best finished solution is returned.
                  type: object
                  properties:
                    max_tokens:
                      description: The solver's output tokens, in all.
                      type: integer
                      minimum: 1
                      maximum: 9007199254740991
                    max_seconds:
                      description: Wall time of the search.
                      type: number
                      exclusiveMinimum: 0
                      maximum: 86400
                  additionalProperties: false
                select:
                  type: string
                  enum:
                    - weighted
                    - best
                    - majority
                    - hmr
                    - wrf
                  description: "How the winner is chosen among finished solutions: `weighted` by default, and `majority` under
                    the strategy of that name."
                answer_pattern:
                  type: string
                  minLength: 1
                  maxLength: 500
                  format: regex
                  description: "A regular expression for where the answer stands: the first group of its last match, or that
                    whole match. A solution that it does not match has no answer. The syntax is JavaScript's,
                    with `^` and `$` at each line, and Python's `(?P<name>…)`, `(?i)` and `(?s)`. A pattern
                    that takes over about 0.2 seconds is refused."
                repair:
                  default: false
                  description: Where a check refutes a value and knows the right one, put that in and let the solver go on from
                    there. `majority` never does.
                  type: boolean
                cancel_refuted:
                  default: false
                  description: Stop a sample soon after a refuted step. That saves tokens, and loses some right answers.
                    `majority` never does.
                  type: boolean
                candidates:
                  description: Solutions that you already have. One of them is chosen, and no solver is called.
                  minItems: 1
                  type: array
                  items:
                    type: string
                    maxLength: 400000
                  x-limit: k
                  maxItems: 256
                solver:
                  description: A configured solver's name, or its model's.
                  type: string
                  minLength: 1
                  maxLength: 256
                prm:
                  type: string
                  minLength: 1
                  maxLength: 256
                  description: A configured PRM's name, or `name@version` to hold a reward fixed. Four versions can be loaded at
                    once.
                aggregate:
                  type: string
                  enum:
                    - min
                    - last
                    - product
                    - mean
                  description: How step scores become the solution's score. The PRM's manifest gives the default.
                temperature:
                  description: The solver's sampling temperature. By default, its own.
                  type: number
                  minimum: 0
                  maximum: 2
                seed:
                  description: Repeats a search, as far as the solver honours seeds.
                  type: integer
                  minimum: -9007199254740991
                  maximum: 9007199254740991
                max_sample_tokens:
                  description: The most output tokens in one solution, thinking included. One that is cut off there does not
                    vote. By default the solver's own limit holds, up to this field's maximum.
                  type: integer
                  minimum: 1
                  maximum: 131072
                max_steps:
                  default: 40
                  description: The greatest depth of a step search. At that depth a path is run to its end.
                  type: integer
                  minimum: 1
                  maximum: 1024
                  x-limit: steps
                in_flight:
                  description: "`auto`: the most samples that are written at once. 16 by default."
                  type: integer
                  minimum: 1
                  maximum: 256
                  x-limit: k
                lead:
                  description: "`auto` stops once the top answer is this many votes ahead, and one more for about every four of
                    the runner-up's. By default 3, and one more for each doubling of k past 32."
                  type: number
                  minimum: 0.01
                  maximum: 256
                settle_on:
                  description: "`auto`: what the lead is counted in, by default `votes`. With `weights` every sample is scored,
                    and a doubted one counts for less."
                  type: string
                  enum:
                    - votes
                    - weights
                score_all:
                  description: "`auto`: score every sample as it arrives, as it does by default in a stream. Otherwise only the
                    winner is scored, and those whose scores could change the answer."
                  type: boolean
                trust:
                  description: The share of a vote that rests on its score, in place of the PRM's own `trust`.
                  type: number
                  minimum: 0
                  maximum: 1
                certainty_weight:
                  description: "`auto` and `best_of_k`: the power of the solver's certainty, from its log probabilities, in a
                    vote's weight. 1 by default."
                  type: number
                  minimum: 0
                  maximum: 64
                drop_weak:
                  description: "`auto` drops a sample whose certainty falls among this lowest share of the earlier ones'. 0.1 by
                    default."
                  type: number
                  minimum: 0
                  maximum: 0.9
                certainty_window:
                  description: A sample's certainty is the lowest mean over this many tokens in a row. 2,048 by default.
                  type: integer
                  minimum: 1
                  maximum: 131072
                confidence_model:
                  type: object
                  properties:
                    bias:
                      type: number
                    backing:
                      type: number
                    dissent:
                      type: number
                    margin:
                      type: number
                    unjudged:
                      type: number
                  required:
                    - bias
                    - backing
                    - dissent
                    - margin
                    - unjudged
                  additionalProperties: false
                  description: The coefficients of the logistic model behind `confidence`, as fitted to your solver.
                beam_width:
                  description: "`beam` and `dvts`: paths kept at each depth, which share k new steps. A quarter of k by default,
                    rounded up, and never more than k."
                  type: integer
                  minimum: 1
                  maximum: 256
                  x-limit: k
                branching:
                  default: 2
                  description: "`mcts`: steps sampled each time a node is expanded."
                  type: integer
                  minimum: 1
                  maximum: 256
                  x-limit: k
                exploration:
                  default: 0.5
                  description: "`mcts`: the weight of UCT's bonus for little-visited nodes. At 0 only scores count."
                  type: number
                  minimum: 0
                  maximum: 100
                resample_temperature:
                  default: 1
                  description: "`particle`: divides the particles' log-weights. Lower follows the scores more closely."
                  type: number
                  minimum: 0.01
                  maximum: 100
              required:
                - problem
              additionalProperties: false
          required:
            - type
            - request
          additionalProperties: false
        - type: object
          properties:
            type:
              type: string
              const: verify
            request:
              $ref: "#/components/schemas/VerifyRequest"
          required:
            - type
            - request
          additionalProperties: false
        - type: object
          properties:
            type:
              type: string
              const: verify_batch
            request:
              type: object
              properties:
                items:
                  minItems: 1
                  type: array
                  items:
                    $ref: "#/components/schemas/VerifyRequest"
                  x-limit: batchItems
                  maxItems: 1024
              required:
                - items
              additionalProperties: false
          required:
            - type
            - request
          additionalProperties: false
    FeedbackRequest:
      type: object
      properties:
        problem:
          type: string
          maxLength: 400000
          pattern: \S
          description: The question.
        steps:
          minItems: 1
          type: array
          items:
            type: string
            maxLength: 400000
          x-limit: steps
          maxItems: 1024
        labels:
          minItems: 1
          type: array
          items:
            type: boolean
          x-limit: steps
          maxItems: 1024
          description: "One for each step: true if it is correct."
      required:
        - problem
        - steps
        - labels
      additionalProperties: false
    RunRequest:
      type: object
      properties:
        prm:
          description: A configured PRM's name. The run starts from its live version.
          type: string
          minLength: 1
          maxLength: 256
        data:
          description: Names given by --dataset. By default --data, or else generated problems.
          anyOf:
            - type: string
              minLength: 1
              maxLength: 256
            - maxItems: 64
              type: array
              items:
                type: string
                minLength: 1
                maxLength: 256
        gate_data:
          description: The same, for the held-out problems. By default --gate-data.
          anyOf:
            - type: string
              minLength: 1
              maxLength: 256
            - maxItems: 64
              type: array
              items:
                type: string
                minLength: 1
                maxLength: 256
        generator:
          description: "`edits`, `solver`, or a name given by --named-generator."
          type: string
          minLength: 1
          maxLength: 256
        seed:
          description: Random by default.
          type: integer
          minimum: 0
          maximum: 4294967295
        promote:
          default: true
          description: Whether a candidate that passes the gate goes live.
          type: boolean
        max_seconds:
          description: Bounds play alone, and reaching it is no failure. 300 by default.
          type: number
          minimum: 0
      additionalProperties: false
    ChatCompletionRequest:
      type: object
      properties:
        model:
          description: A solver's name, or a model of the default solver. It may end in `@strategy`, `@strategy:k` or
            `@off`.
          type: string
        stream:
          description: Reply with OpenAI's server-sent events.
          type:
            - boolean
            - "null"
        search:
          anyOf:
            - $ref: "#/components/schemas/SearchOptions"
            - type: "null"
        n:
          anyOf:
            - type: integer
              minimum: 1
              maximum: 256
              x-limit: k
            - type: "null"
        best_of:
          anyOf:
            - type: integer
              minimum: 1
              maximum: 256
              x-limit: k
            - type: "null"
        messages:
          minItems: 1
          type: array
          items:
            type: object
            properties:
              role:
                type: string
            required:
              - role
            additionalProperties: {}
      required:
        - messages
      additionalProperties: {}
      description: As in OpenAI's API. Other fields go on to the solver.
    ResponseRequest:
      type: object
      properties:
        model:
          description: A solver's name, or a model of the default solver. It may end in `@strategy`, `@strategy:k` or
            `@off`.
          type: string
        stream:
          description: Reply with OpenAI's server-sent events.
          type:
            - boolean
            - "null"
        search:
          anyOf:
            - $ref: "#/components/schemas/SearchOptions"
            - type: "null"
        n:
          anyOf:
            - type: integer
              minimum: 1
              maximum: 256
              x-limit: k
            - type: "null"
        best_of:
          anyOf:
            - type: integer
              minimum: 1
              maximum: 256
              x-limit: k
            - type: "null"
        input:
          anyOf:
            - type: string
            - type: array
              items:
                type: object
                properties: {}
                additionalProperties: {}
      additionalProperties: {}
      description: As in OpenAI's API. Other fields go on to the solver.
    SearchOptions:
      type: object
      properties:
        problem:
          description: The question.
          type: string
          maxLength: 400000
          pattern: \S
        strategy:
          type: string
          enum:
            - auto
            - best_of_k
            - beam
            - mcts
            - dvts
            - particle
            - majority
          description: How solutions are searched for.
        k:
          description: "Effort, the same for every strategy: about the output of k whole samples. A ceiling for `auto`."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        budget:
          description: Hard limits. When one is reached, the best finished solution is returned.
          type: object
          properties:
            max_tokens:
              description: The solver's output tokens, in all.
              type: integer
              minimum: 1
              maximum: 9007199254740991
            max_seconds:
              description: Wall time of the search.
              type: number
              exclusiveMinimum: 0
              maximum: 86400
          additionalProperties: false
        select:
          type: string
          enum:
            - weighted
            - best
            - majority
            - hmr
            - wrf
          description: "How the winner is chosen among finished solutions: `weighted` by default, and `majority` under
            the strategy of that name."
        answer_pattern:
          type: string
          minLength: 1
          maxLength: 500
          format: regex
          description: "A regular expression for where the answer stands: the first group of its last match, or that
            whole match. A solution that it does not match has no answer. The syntax is JavaScript's, with `^`
            and `$` at each line, and Python's `(?P<name>…)`, `(?i)` and `(?s)`. A pattern that takes over
            about 0.2 seconds is refused."
        repair:
          description: Where a check refutes a value and knows the right one, put that in and let the solver go on from
            there. `majority` never does.
          type: boolean
        cancel_refuted:
          description: Stop a sample soon after a refuted step. That saves tokens, and loses some right answers.
            `majority` never does.
          type: boolean
        candidates:
          description: Solutions that you already have. One of them is chosen, and no solver is called.
          minItems: 1
          type: array
          items:
            type: string
            maxLength: 400000
          x-limit: k
          maxItems: 256
        solver:
          description: A configured solver's name, or its model's.
          type: string
          minLength: 1
          maxLength: 256
        prm:
          type: string
          minLength: 1
          maxLength: 256
          description: A configured PRM's name, or `name@version` to hold a reward fixed. Four versions can be loaded at
            once.
        aggregate:
          type: string
          enum:
            - min
            - last
            - product
            - mean
          description: How step scores become the solution's score. The PRM's manifest gives the default.
        temperature:
          description: The solver's sampling temperature. By default, its own.
          type: number
          minimum: 0
          maximum: 2
        seed:
          description: Repeats a search, as far as the solver honours seeds.
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        max_sample_tokens:
          description: The most output tokens in one solution, thinking included. One that is cut off there does not
            vote. By default the solver's own limit holds, up to this field's maximum.
          type: integer
          minimum: 1
          maximum: 131072
        max_steps:
          description: The greatest depth of a step search. At that depth a path is run to its end.
          type: integer
          minimum: 1
          maximum: 1024
          x-limit: steps
        in_flight:
          description: "`auto`: the most samples that are written at once. 16 by default."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        lead:
          description: "`auto` stops once the top answer is this many votes ahead, and one more for about every four of
            the runner-up's. By default 3, and one more for each doubling of k past 32."
          type: number
          minimum: 0.01
          maximum: 256
        settle_on:
          description: "`auto`: what the lead is counted in, by default `votes`. With `weights` every sample is scored,
            and a doubted one counts for less."
          type: string
          enum:
            - votes
            - weights
        score_all:
          description: "`auto`: score every sample as it arrives, as it does by default in a stream. Otherwise only the
            winner is scored, and those whose scores could change the answer."
          type: boolean
        trust:
          description: The share of a vote that rests on its score, in place of the PRM's own `trust`.
          type: number
          minimum: 0
          maximum: 1
        certainty_weight:
          description: "`auto` and `best_of_k`: the power of the solver's certainty, from its log probabilities, in a
            vote's weight. 1 by default."
          type: number
          minimum: 0
          maximum: 64
        drop_weak:
          description: "`auto` drops a sample whose certainty falls among this lowest share of the earlier ones'. 0.1 by
            default."
          type: number
          minimum: 0
          maximum: 0.9
        certainty_window:
          description: A sample's certainty is the lowest mean over this many tokens in a row. 2,048 by default.
          type: integer
          minimum: 1
          maximum: 131072
        confidence_model:
          type: object
          properties:
            bias:
              type: number
            backing:
              type: number
            dissent:
              type: number
            margin:
              type: number
            unjudged:
              type: number
          required:
            - bias
            - backing
            - dissent
            - margin
            - unjudged
          additionalProperties: false
          description: The coefficients of the logistic model behind `confidence`, as fitted to your solver.
        beam_width:
          description: "`beam` and `dvts`: paths kept at each depth, which share k new steps. A quarter of k by default,
            rounded up, and never more than k."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        branching:
          description: "`mcts`: steps sampled each time a node is expanded."
          type: integer
          minimum: 1
          maximum: 256
          x-limit: k
        exploration:
          description: "`mcts`: the weight of UCT's bonus for little-visited nodes. At 0 only scores count."
          type: number
          minimum: 0
          maximum: 100
        resample_temperature:
          description: "`particle`: divides the particles' log-weights. Lower follows the scores more closely."
          type: number
          minimum: 0.01
          maximum: 100
        vote_on:
          description: The fields of a JSON reply, or of a tool call's arguments, that vote, as in `total` or
            `items.sku`. With neither `response_format` nor `tools`, it says that the prompt asks for JSON.
          minItems: 1
          maxItems: 64
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 256
      additionalProperties: false
      description: Asks for a search, with the options of /solve.
    Verification:
      type: object
      properties:
        prm:
          type: string
          description: "`name@version` of the PRM that scored."
        verdict:
          type: string
          enum:
            - refuted
            - suspect
            - incomplete
            - no_error_found
          description: "`refuted` is a proof; `suspect` is the model's guess; `incomplete` has no answer, or is
            `off_topic`."
        score:
          type: number
          minimum: 0
          maximum: 1
        threshold:
          type: number
          minimum: 0
          maximum: 1
        abstained:
          type: boolean
          description: Whether the PRM was not measured on such a problem. Its scores are still numbers, but they give
            no `suspect`, no `first_error` and no weight in a vote. Refutations and `off_topic` still hold.
        trust:
          type: number
          minimum: 0
          maximum: 1
          description: The share of this solution's vote that `score` decides. It is 0 where the PRM abstains.
        first_error:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step whose score is under `threshold`. Where the PRM abstains, it is `first_refuted`.
        first_refuted:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step that an exact check refutes, unless a later one corrects it.
        answer:
          type:
            - string
            - "null"
        answer_marked:
          type: boolean
          description: Whether the text marks its answer. If not, `answer` is the last step's last expression.
        off_topic:
          type: boolean
          description: Whether the work seems to be about some other question. Never so for `partial` or `raw`.
        answer_correct:
          description: Whether `answer` equals `reference` in value.
          type: boolean
        steps:
          type: array
          items:
            $ref: "#/components/schemas/ScoredStep"
        usage:
          type: object
          properties:
            prm_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: Tokens that the PRM really computed. One with no network computes none.
            cached_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: Tokens that it did not need to.
          required:
            - prm_tokens
            - cached_tokens
      required:
        - prm
        - verdict
        - score
        - threshold
        - abstained
        - trust
        - first_error
        - first_refuted
        - answer
        - answer_marked
        - off_topic
        - steps
        - usage
    ScoredStep:
      type: object
      properties:
        text:
          type: string
        score:
          type: number
          minimum: 0
          maximum: 1
          description: "`model_score`, but at most 0.01 where a check refutes the step."
        model_score:
          type: number
          minimum: 0
          maximum: 1
          description: The learned model's score, from the text up to this step.
        checks:
          type: array
          items:
            $ref: "#/components/schemas/Check"
        start:
          description: Where the step starts in `solution`, in Unicode code points.
          type: integer
          minimum: 0
          maximum: 9007199254740991
        end:
          description: Where it ends, exclusive.
          type: integer
          minimum: 0
          maximum: 9007199254740991
      required:
        - text
        - score
        - model_score
        - checks
    Check:
      type: object
      properties:
        kind:
          type: string
          description: Which check spoke, such as `arithmetic`.
        status:
          type: string
          enum:
            - verified
            - refuted
        claim:
          type: string
          description: What the step asserts.
        expected:
          description: The right value, where the claim is refuted.
          type: string
        counterexample:
          description: Values for which a refuted claim fails.
          type: string
        corrected:
          description: A later step puts the refuted claim right, so it does not refute the solution.
          type: boolean
          const: true
      required:
        - kind
        - status
        - claim
    BatchResult:
      type: object
      properties:
        results:
          type: array
          items:
            anyOf:
              - $ref: "#/components/schemas/Verification"
              - $ref: "#/components/schemas/ErrorBody"
      required:
        - results
    SolveResult:
      type: object
      properties:
        answer:
          description: Null where no finished solution gives one.
          type:
            - string
            - "null"
        explanation:
          description: Why `answer` is null, and what to change.
          type: string
        reasoning:
          description: The winner's thinking, where the solver's server sends that apart.
          type: string
        solution:
          description: The winner's text, verbatim but for `repairs`. Null where none was finished.
          type:
            - string
            - "null"
        steps:
          type: array
          items:
            $ref: "#/components/schemas/SolveStep"
          description: The winner's steps, as /verify gives them. Empty if it has no score.
        repairs:
          type: array
          items:
            $ref: "#/components/schemas/Repair"
          description: The values that checks put right in `solution`.
        score:
          anyOf:
            - type: number
              minimum: 0
              maximum: 1
            - type: "null"
          description: The winner's score. With none, `verdict`, `first_error` and `first_refuted` rest on the checks
            alone.
        verdict:
          anyOf:
            - type: string
              enum:
                - refuted
                - suspect
                - incomplete
                - no_error_found
              description: "`refuted` is a proof; `suspect` is the model's guess; `incomplete` has no answer, or is
                `off_topic`."
            - type: "null"
        threshold:
          anyOf:
            - type: number
              minimum: 0
              maximum: 1
            - type: "null"
        abstained:
          type: boolean
          description: Whether the PRM was not measured on such a problem. Its scores are still numbers, but they give
            no `suspect`, no `first_error` and no weight in a vote. Refutations and `off_topic` still hold.
        first_error:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step whose score is under `threshold`. Where the PRM abstains, it is `first_refuted`.
        first_refuted:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step that an exact check refutes, unless a later one corrects it.
        confidence:
          type: number
          minimum: 0
          maximum: 1
          description: An estimate of the chance that `answer` is right, from how far independent samples agree on it
            and how they score. Answers that tie share their chance.
        strategy:
          type: string
          enum:
            - auto
            - best_of_k
            - beam
            - mcts
            - dvts
            - particle
            - majority
          description: How solutions are searched for.
        select:
          type: string
          enum:
            - weighted
            - best
            - majority
            - hmr
            - wrf
          description: The rule that chose the winner.
        solver:
          description: The solver's model. Null where `candidates` were sent.
          type:
            - string
            - "null"
        prm:
          type: string
          description: "`name@version` of the PRM that scored."
        candidates:
          type: array
          items:
            $ref: "#/components/schemas/SolveCandidate"
          description: Every finished solution; those sent to us keep their order.
        selected:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The winner's index in `candidates`.
        votes:
          type: array
          items:
            type: object
            properties:
              answer:
                type: string
                description: One spelling of the answer.
              count:
                type: integer
                minimum: 1
                maximum: 9007199254740991
                description: Candidates that give an answer of this value.
              independent:
                description: "Where they share steps: how many independent samples they are worth."
                type: number
                exclusiveMinimum: 0
            required:
              - answer
              - count
          description: The distinct answers, the commonest first.
        lost:
          type: object
          properties:
            failed:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: The solver failed on them, even after its retries.
            cut:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: They ran into `max_sample_tokens`, the budget or the solver's context, or its server ended them.
            finish_reasons:
              description: "Of those that were cut for another reason than `length`, such as `content_filter`: how many for
                each."
              type: object
              propertyNames:
                type: string
              additionalProperties:
                type: integer
                minimum: 0
                maximum: 9007199254740991
            refuted:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: They were cancelled at a refuted step.
            weak:
              description: They were dropped as the solver's certainty fell too low.
              type: integer
              minimum: 0
              maximum: 9007199254740991
          required:
            - failed
            - cut
            - refuted
          description: Samples that gave no candidate, and so why there may be fewer than k.
        stop_reason:
          type: string
          enum:
            - completed
            - settled
            - unsettled
            - samples_lost
            - budget
            - deadline
          description: "`completed`: the strategy ran to its end. `settled` and `unsettled`: it stopped early, as more
            samples were unlikely to change the answer, or to settle it. `samples_lost`: most samples failed
            or were cut off, as `lost` counts, or the solver stopped answering. `budget` and `deadline`:
            `budget.max_tokens` or `budget.max_seconds` cut it short."
        usage:
          type: object
          properties:
            solver_calls:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            solver_prompt_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            solver_completion_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: All output, including pruned, failed and cancelled samples.
            solver_reasoning_tokens:
              description: The part of that which was thinking, where the server counts it.
              type: integer
              minimum: 0
              maximum: 9007199254740991
            prm_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: Tokens that the PRM really computed. One with no network computes none.
            cached_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: Tokens that it did not need to.
          required:
            - solver_calls
            - solver_prompt_tokens
            - solver_completion_tokens
            - prm_tokens
            - cached_tokens
      required:
        - answer
        - solution
        - steps
        - repairs
        - score
        - verdict
        - threshold
        - abstained
        - first_error
        - first_refuted
        - confidence
        - strategy
        - select
        - solver
        - prm
        - candidates
        - selected
        - votes
        - lost
        - stop_reason
        - usage
    SolveCandidate:
      type: object
      properties:
        solution:
          type: string
        answer:
          type:
            - string
            - "null"
        answer_marked:
          type: boolean
          description: Whether the text marks its answer. If not, `answer` is the last step's last expression.
        score:
          anyOf:
            - type: number
              minimum: 0
              maximum: 1
            - type: "null"
          description: "Null where it was not scored: no score could have changed the answer, or the PRM could not read
            it, or time ran out."
        repairs:
          type: array
          items:
            $ref: "#/components/schemas/Repair"
        fault:
          description: Why its JSON or its tool call has no vote.
          type: string
        node:
          type: string
          description: The `id` of the node that ends it.
      required:
        - solution
        - answer
        - answer_marked
        - score
        - repairs
        - node
    SolveStep:
      type: object
      properties:
        text:
          type: string
        score:
          type: number
          minimum: 0
          maximum: 1
          description: "`model_score`, but at most 0.01 where a check refutes the step."
        model_score:
          type: number
          minimum: 0
          maximum: 1
          description: The learned model's score, from the text up to this step.
        checks:
          type: array
          items:
            $ref: "#/components/schemas/Check"
        start:
          description: Where the step starts in `solution`, in Unicode code points.
          type: integer
          minimum: 0
          maximum: 9007199254740991
        end:
          description: Where it ends, exclusive.
          type: integer
          minimum: 0
          maximum: 9007199254740991
        repaired:
          description: A check's value stands here in place of the solver's.
          type: boolean
          const: true
      required:
        - text
        - score
        - model_score
        - checks
    Repair:
      type: object
      properties:
        step:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          description: The index of the step that was changed.
        claim:
          type: string
          description: What the solver wrote, and a check refuted.
        expected:
          type: string
          description: The right value, which now stands in the step.
      required:
        - step
        - claim
        - expected
    SolveNode:
      type: object
      properties:
        id:
          type: string
          description: Unique within one search.
        parent:
          description: A node sent earlier, or null where this one starts a solution.
          type:
            - string
            - "null"
        depth:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          description: The number of nodes above this one.
        text:
          type: string
          description: What this node adds. The texts from the top down to it join into the solution.
        state:
          type: string
          enum:
            - open
            - finished
            - cut
            - refuted
          description: "`open` may get children, `finished` is a candidate, `cut` was not ended by the model, and
            `refuted` was cancelled at its last step."
        score:
          anyOf:
            - type: number
              minimum: 0
              maximum: 1
            - type: "null"
          description: Of the whole path down to here. Null where it was not scored.
        steps:
          type: array
          items:
            $ref: "#/components/schemas/SolveStep"
          description: The scored steps that end within `text`.
        answer:
          description: The final answer of a finished node.
          type:
            - string
            - "null"
        tokens:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          description: Solver output tokens in `text`.
      required:
        - id
        - parent
        - depth
        - text
        - state
        - score
        - steps
        - answer
        - tokens
      description: "One continuation by the solver: a step in a step search, otherwise a whole solution."
    Job:
      type: object
      properties:
        id:
          type: string
        type:
          type: string
          enum:
            - solve
            - verify
            - verify_batch
        status:
          type: string
          enum:
            - queued
            - running
            - succeeded
            - failed
            - cancelled
          description: A job that is to be tried again is `queued`. The last three never change.
        attempts:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          description: How often a worker has begun it.
        created_at:
          type: string
          format: date-time
          pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
        started_at:
          anyOf:
            - type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
            - type: "null"
          description: Of the first attempt.
        finished_at:
          anyOf:
            - type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
            - type: "null"
        expires_at:
          anyOf:
            - type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
            - type: "null"
          description: When a finished job, and its idempotency key, are forgotten.
        result:
          anyOf:
            - anyOf:
                - $ref: "#/components/schemas/SolveResult"
                - $ref: "#/components/schemas/Verification"
                - $ref: "#/components/schemas/BatchResult"
            - type: "null"
          description: "Of a job that `succeeded`: what /solve, /verify or /verify/batch would have answered."
        error:
          anyOf:
            - type: object
              properties:
                message:
                  type: string
                  description: The cause and the remedy.
                type:
                  type: string
                  enum:
                    - invalid_request_error
                    - authentication_error
                    - server_error
                code:
                  type: string
                  description: A stable name for the cause, such as `context_exceeded`.
                param:
                  description: The field at fault.
                  type:
                    - string
                    - "null"
              required:
                - message
                - type
                - code
                - param
            - type: "null"
          description: Of a job that `failed`.
      required:
        - id
        - type
        - status
        - attempts
        - created_at
        - started_at
        - finished_at
        - expires_at
        - result
        - error
    PrmList:
      type: object
      properties:
        prms:
          type: array
          items:
            $ref: "#/components/schemas/PrmInfo"
      required:
        - prms
    PrmInfo:
      type: object
      properties:
        name:
          type: string
        active:
          type: string
          description: The version that serves a request which names none.
        warning:
          description: Why that is not the version that was last activated.
          type: string
        remote:
          description: Set where another server runs it. It then has one version, and cannot be trained.
          type: object
          properties:
            kind:
              type: string
            model:
              type: string
          required:
            - kind
            - model
        versions:
          type: array
          items:
            $ref: "#/components/schemas/PrmVersion"
          description: Newest first.
        unreadable:
          description: Stored versions that are damaged, or from a later release. They are not in `versions`.
          type: array
          items:
            type: object
            properties:
              version:
                type: string
              reason:
                type: string
            required:
              - version
              - reason
      required:
        - name
        - active
        - versions
    PrmVersion:
      type: object
      properties:
        version:
          type: string
        active:
          type: boolean
        configured:
          type: boolean
          description: It is the configured folder, from which all the others descend.
        keep:
          type: boolean
          description: It is never pruned.
        created_at:
          type: string
          format: date-time
          pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
        run:
          type: string
          description: The training run that made it.
        lineage:
          $ref: "#/components/schemas/Lineage"
        gate:
          $ref: "#/components/schemas/GateReport"
      required:
        - version
        - active
        - configured
        - keep
    RunList:
      type: object
      properties:
        runs:
          type: array
          items:
            $ref: "#/components/schemas/RunSummary"
          description: Newest first.
      required:
        - runs
    Run:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
            - queued
            - running
            - promoted
            - passed
            - rejected
            - failed
            - cancelled
          description: A `passed` candidate is stored, and can be activated, but did not go live.
        phase:
          anyOf:
            - type: string
              enum:
                - preparing
                - installing
                - playing
                - exporting
                - gating
                - storing
            - type: "null"
          description: Where the run is, or where it ended.
        progress:
          description: How far a long phase is, such as `installing` or a slow PRM's reading.
          type: string
        reason:
          description: Why it ended with nothing promoted.
          type:
            - string
            - "null"
        trigger:
          type: string
          enum:
            - request
            - schedule
            - feedback
            - command
        prm:
          type: string
        parent:
          description: The version that it started from.
          type:
            - string
            - "null"
        version:
          description: The version that it stored.
          type:
            - string
            - "null"
        data:
          type: array
          items:
            type: string
        gate_data:
          type: array
          items:
            type: string
        generator:
          type: string
        seed:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        promote:
          type: boolean
        max_seconds:
          type: number
        created_at:
          type: string
          format: date-time
          pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
        started_at:
          anyOf:
            - type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
            - type: "null"
        finished_at:
          anyOf:
            - type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
            - type: "null"
        error:
          anyOf:
            - type: object
              properties:
                code:
                  type: string
                message:
                  type: string
              required:
                - code
                - message
            - type: "null"
          description: Of a `failed` run.
        curve:
          type: array
          items:
            $ref: "#/components/schemas/Round"
        lineage:
          anyOf:
            - $ref: "#/components/schemas/Lineage"
            - type: "null"
        gate:
          anyOf:
            - $ref: "#/components/schemas/GateReport"
            - type: "null"
      required:
        - id
        - status
        - phase
        - reason
        - trigger
        - prm
        - parent
        - version
        - data
        - gate_data
        - generator
        - seed
        - promote
        - max_seconds
        - created_at
        - started_at
        - finished_at
        - error
        - curve
        - lineage
        - gate
    RunSummary:
      type: object
      properties:
        id:
          type: string
        status:
          type: string
          enum:
            - queued
            - running
            - promoted
            - passed
            - rejected
            - failed
            - cancelled
          description: A `passed` candidate is stored, and can be activated, but did not go live.
        phase:
          anyOf:
            - type: string
              enum:
                - preparing
                - installing
                - playing
                - exporting
                - gating
                - storing
            - type: "null"
          description: Where the run is, or where it ended.
        progress:
          description: How far a long phase is, such as `installing` or a slow PRM's reading.
          type: string
        reason:
          description: Why it ended with nothing promoted.
          type:
            - string
            - "null"
        trigger:
          type: string
          enum:
            - request
            - schedule
            - feedback
            - command
        prm:
          type: string
        parent:
          description: The version that it started from.
          type:
            - string
            - "null"
        version:
          description: The version that it stored.
          type:
            - string
            - "null"
        data:
          type: array
          items:
            type: string
        gate_data:
          type: array
          items:
            type: string
        generator:
          type: string
        seed:
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        promote:
          type: boolean
        max_seconds:
          type: number
        created_at:
          type: string
          format: date-time
          pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
        started_at:
          anyOf:
            - type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
            - type: "null"
        finished_at:
          anyOf:
            - type: string
              format: date-time
              pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
            - type: "null"
        error:
          anyOf:
            - type: object
              properties:
                code:
                  type: string
                message:
                  type: string
              required:
                - code
                - message
            - type: "null"
          description: Of a `failed` run.
      required:
        - id
        - status
        - phase
        - reason
        - trigger
        - prm
        - parent
        - version
        - data
        - gate_data
        - generator
        - seed
        - promote
        - max_seconds
        - created_at
        - started_at
        - finished_at
        - error
    Round:
      type: object
      properties:
        round:
          type: integer
          minimum: 0
          maximum: 9007199254740991
        seconds:
          type: number
          description: Spent in play so far.
        fooled:
          type: number
          description: The share of the generator's attempts that were wrong, and that the PRM passed.
        wrong:
          type: number
          description: The share that the oracle found wrong.
        abstained:
          type: number
          description: The share that the oracle could not judge.
        sound_passed:
          type: number
          description: The share of correct steps that the PRM passed.
        generator:
          type: object
          properties:
            kl:
              type: number
            entropy:
              type: number
            clip_fraction:
              type: number
          required:
            - kl
            - entropy
            - clip_fraction
          description: Its KL to its reference, its entropy, and how often PPO clipped.
        prm:
          type: object
          properties:
            kl:
              type: number
            entropy:
              type: number
            clip_fraction:
              type: number
            cross_entropy:
              type: number
          required:
            - kl
            - entropy
            - clip_fraction
            - cross_entropy
      required:
        - round
        - seconds
        - fooled
        - wrong
        - abstained
        - sound_passed
        - generator
        - prm
      description: One turn of each player.
    Lineage:
      type: object
      properties:
        parent:
          type: string
          description: The PRM that training began from, as `name@version`.
        data:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              sha256:
                type: string
              rows:
                type: integer
                minimum: 0
                maximum: 9007199254740991
            required:
              - name
              - sha256
              - rows
        gate_data:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              sha256:
                type: string
              rows:
                type: integer
                minimum: 0
                maximum: 9007199254740991
            required:
              - name
              - sha256
              - rows
        feedback:
          anyOf:
            - type: object
              properties:
                name:
                  type: string
                sha256:
                  type: string
                rows:
                  type: integer
                  minimum: 0
                  maximum: 9007199254740991
              required:
                - name
                - sha256
                - rows
            - type: "null"
        generated:
          type: object
          properties:
            word_problems:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            formal:
              type: integer
              minimum: 0
              maximum: 9007199254740991
          required:
            - word_problems
            - formal
          description: "Generated solutions that were trained on: worked ones, and those that Z3 labelled."
        dropped_problems:
          type: integer
          minimum: 0
          maximum: 9007199254740991
          description: Training problems left out because the gate's set holds them.
        settings:
          type: object
          properties:
            generator:
              type: string
            train_layers:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: How many of the network's top layers learned.
            seed:
              type: integer
              minimum: -9007199254740991
              maximum: 9007199254740991
            max_seconds:
              type: number
            device:
              type: string
          required:
            - generator
            - train_layers
            - seed
            - max_seconds
            - device
        rounds:
          type: integer
          minimum: 0
          maximum: 9007199254740991
      required:
        - parent
        - data
        - gate_data
        - feedback
        - generated
        - dropped_problems
        - settings
        - rounds
      description: How a version was made.
    GateReport:
      type: object
      properties:
        passed:
          type: boolean
        reasons:
          type: array
          items:
            type: string
          description: Why the candidate was rejected. Empty if it passed.
        live:
          type: string
          description: The PRM to beat, as `name@version`.
        candidate:
          type: string
        held_out:
          type: object
          properties:
            source:
              type: string
              enum:
                - gate_data
                - data
                - generated
              description: The gate data, a share of the training data, or generated problems.
            problems:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: "How many were judged: a seeded sample, if fewer than `available`."
            available:
              type: integer
              minimum: 0
              maximum: 9007199254740991
            solutions:
              type: integer
              minimum: 0
              maximum: 9007199254740991
          required:
            - source
            - problems
            - available
            - solutions
        suites:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
                description: What was measured, such as `step_auroc`.
              split:
                description: The part of the data that it was measured on, or null for all.
                type:
                  - string
                  - "null"
              live:
                type:
                  - number
                  - "null"
              candidate:
                type:
                  - number
                  - "null"
              difference:
                anyOf:
                  - type: object
                    properties:
                      value:
                        type: number
                      low:
                        type: number
                      high:
                        type: number
                    required:
                      - value
                      - low
                      - high
                  - type: "null"
                description: The candidate's figure less the live PRM's, with its paired 95% interval over problems.
              rule:
                type: string
                description: What the candidate must do.
              verdict:
                type: string
                enum:
                  - passed
                  - failed
                  - skipped
                description: "`skipped` where the data cannot give the figure, as when it has no sound solution."
            required:
              - name
              - split
              - live
              - candidate
              - difference
              - rule
              - verdict
            description: One comparison of the candidate with the live PRM.
        seconds:
          type: number
      required:
        - passed
        - reasons
        - live
        - candidate
        - held_out
        - suites
        - seconds
      description: Whether a candidate may replace the live PRM, and why.
    ErrorBody:
      type: object
      properties:
        error:
          type: object
          properties:
            message:
              type: string
              description: The cause and the remedy.
            type:
              type: string
              enum:
                - invalid_request_error
                - authentication_error
                - server_error
            code:
              type: string
              description: A stable name for the cause, such as `context_exceeded`.
            param:
              description: The field at fault.
              type:
                - string
                - "null"
          required:
            - message
            - type
            - code
            - param
      required:
        - error
  securitySchemes:
    apiKey:
      type: http
      scheme: bearer
      description: The server's --api-key. Needed once any key is set.
    feedbackKey:
      type: http
      scheme: bearer
      description: The server's --feedback-key. Needed once any key is set.
    adminKey:
      type: http
      scheme: bearer
      description: The server's --admin-key. Needed once any key is set.

# Generated from the zod schemas by `npm run openapi`.
openapi: 3.1.0
info:
  title: Stepwise
  version: 0.1.0
  description: Scores each step of a solution with a process reward model, and searches with those scores.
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
        "404":
          description: "`not_found`"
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
          description: "`context_exceeded`"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ErrorBody"
        "503":
          description: "`prm_unavailable`"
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
  /solve:
    post:
      operationId: solve
      summary: Search an LLM's samples for the best solution
      security:
        - apiKey: []
        - {}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SolveRequest"
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SolveResult"
            text/event-stream:
              schema:
                type: string
                description: "With `stream`: server-sent events whose data is JSON: `node` (SolveNode), `result`
                  (SolveResult), `error` (ErrorBody)."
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
        "404":
          description: "`not_found`"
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
          description: "`context_exceeded`"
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
          description: "`prm_unavailable`"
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
      summary: Whether the PRM can score. It does not wait for a solver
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
          description: "`prm_unavailable`"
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
          maxItems: 1024
          type: array
          items:
            type: string
            maxLength: 400000
        solution:
          description: The solution as one text, which is split into steps.
          type: string
          maxLength: 400000
          pattern: \S
        prm:
          type: string
          minLength: 1
          maxLength: 256
          description: A configured PRM's name, or `name@version` to hold a reward fixed.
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
        partial:
          description: "The work is unfinished on purpose: a missing answer does not lower `score`."
          type: boolean
        raw:
          description: "The PRM alone on the text as sent: no cap, normalising or penalty."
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
          maxItems: 1024
          type: array
          items: {}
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
        candidates:
          description: Solutions that you already have. One of them is chosen, and no solver is called.
          minItems: 1
          maxItems: 256
          type: array
          items:
            type: string
            maxLength: 400000
        stream:
          description: "Reply with server-sent events: `node` as the tree grows, then `result` or `error`."
          type: boolean
        solver:
          description: The solver's model.
          type: string
          minLength: 1
          maxLength: 256
        prm:
          type: string
          minLength: 1
          maxLength: 256
          description: A configured PRM's name, or `name@version` to hold a reward fixed.
        aggregate:
          type: string
          enum:
            - min
            - last
            - product
            - mean
          description: How step scores become the solution's score. The PRM's manifest gives the default.
        temperature:
          default: 0.8
          description: The solver's sampling temperature.
          type: number
          minimum: 0
          maximum: 2
        seed:
          description: Repeats a search, as far as the solver honours seeds.
          type: integer
          minimum: -9007199254740991
          maximum: 9007199254740991
        max_sample_tokens:
          default: 2048
          description: The most output tokens in one solution. One that is cut off there does not vote.
          type: integer
          minimum: 1
          maximum: 131072
        max_steps:
          default: 40
          description: The greatest depth of a step search. At that depth a path is run to its end.
          type: integer
          minimum: 1
          maximum: 1024
        beam_width:
          description: "`beam` and `dvts`: paths kept at each depth, which share k new steps. A quarter of k by default,
            rounded up, and never more than k."
          type: integer
          minimum: 1
          maximum: 256
        branching:
          default: 2
          description: "`mcts`: steps sampled each time a node is expanded."
          type: integer
          minimum: 1
          maximum: 256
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
          description: "`refuted` is a proof; `suspect` is the model's guess; `incomplete` has no answer."
        score:
          type: number
          minimum: 0
          maximum: 1
        threshold:
          type: number
          minimum: 0
          maximum: 1
        first_error:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step whose score is under `threshold`.
        first_refuted:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step that an exact check refutes.
        answer:
          type:
            - string
            - "null"
        answer_marked:
          type: boolean
          description: Whether the text marks its answer. If not, `answer` is the last step's last expression.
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
              description: Tokens that the PRM really computed.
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
        - first_error
        - first_refuted
        - answer
        - answer_marked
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
          description: "`model_score`, capped by a refutation."
        model_score:
          type: number
          minimum: 0
          maximum: 1
          description: The learned model's score.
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
        solution:
          description: The winner's text, verbatim. Null where none was finished.
          type:
            - string
            - "null"
        steps:
          type: array
          items:
            $ref: "#/components/schemas/ScoredStep"
          description: The winner's steps, as /verify gives them. Empty if it has no score.
        score:
          anyOf:
            - type: number
              minimum: 0
              maximum: 1
            - type: "null"
          description: The winner's score. This and the next four are null if it has none.
        verdict:
          anyOf:
            - type: string
              enum:
                - refuted
                - suspect
                - incomplete
                - no_error_found
              description: "`refuted` is a proof; `suspect` is the model's guess; `incomplete` has no answer."
            - type: "null"
        threshold:
          anyOf:
            - type: number
              minimum: 0
              maximum: 1
            - type: "null"
        first_error:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step whose score is under `threshold`.
        first_refuted:
          anyOf:
            - type: integer
              minimum: 0
              maximum: 9007199254740991
            - type: "null"
          description: The first step that an exact check refutes.
        confidence:
          type: number
          minimum: 0
          maximum: 1
          description: The share of the vote that backs `answer`, weighted by score unless `select` is `majority`, with
            one more vote set aside for an answer not yet seen. It measures support, and is not a calibrated
            probability.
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
              description: They ran into `max_sample_tokens`, the budget or the solver's context.
          required:
            - failed
            - cut
          description: Samples that gave no candidate, and so why there may be fewer than k.
        stop_reason:
          type: string
          enum:
            - completed
            - settled
            - unsettled
            - budget
            - deadline
          description: "`completed`: the strategy ran to its end. `settled` and `unsettled`: it stopped early, as more
            samples were unlikely to change the answer, or to settle it. `budget` and `deadline`:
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
            prm_tokens:
              type: integer
              minimum: 0
              maximum: 9007199254740991
              description: Tokens that the PRM really computed.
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
        - score
        - verdict
        - threshold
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
          description: "Null where it was not scored: a plain vote needs no score, or the PRM could not read it, or time
            ran out."
        node:
          type: string
          description: The `id` of the node that ends it.
      required:
        - solution
        - answer
        - answer_marked
        - score
        - node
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
          description: What this node adds, verbatim. The texts from the top down to it join into the solution.
        state:
          type: string
          enum:
            - open
            - finished
            - cut
          description: "`open` may get children, `finished` is a candidate, and `cut` ran into a token limit."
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
            $ref: "#/components/schemas/ScoredStep"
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
      description: Needed where --api-key is set.

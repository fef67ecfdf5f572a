openapi: 3.1.0
info:
  title: testsift
  description: Clusters software test cases as they are written. Bodies are JSON under any content type. Times are RFC 3339 in UTC. Every error is an RFC 9457 problem with a stable `code`.
  license:
    name: MIT
    identifier: MIT
  version: 0.1.0
paths:
  /healthz:
    get:
      tags:
      - service
      summary: Check that the service is up
      description: It stays up while the database is away, since a restart would not help.
      operationId: health
      responses:
        '200':
          description: The process serves
          content:
            application/json:
              schema:
                type: object
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /metrics:
    get:
      tags:
      - service
      summary: Get this instance's metrics
      operationId: get_metrics
      responses:
        '200':
          description: In the text format of OpenMetrics
          content:
            application/openmetrics-text: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /readyz:
    get:
      tags:
      - service
      summary: Check that the database is there and open for writing
      operationId: readiness
      responses:
        '200':
          description: Requests can be sent here
          content:
            application/json:
              schema:
                type: object
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
      security:
      - {}
  /v1/evaluations/classification:
    post:
      tags:
      - evaluations
      summary: Evaluate one model's predictions
      operationId: evaluate
      parameters:
      - name: threshold
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: zero_division
        in: query
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ClassificationRequest'
          text/csv:
            schema:
              type: string
        required: true
      responses:
        '200':
          description: The metrics
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/evaluations/comparison:
    post:
      tags:
      - evaluations
      summary: Rank several models, and test their differences
      operationId: compare_models
      parameters:
      - name: format
        in: query
        required: false
        schema:
          type: string
          enum:
          - json
          - markdown
          - csv
      - name: measure
        in: query
        description: For a CSV. It replaces that of a JSON body.
        required: false
        schema:
          $ref: '#/components/schemas/Measure'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ModelComparisonRequest'
          text/csv:
            schema:
              type: string
        required: true
      responses:
        '200':
          description: The standings
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelComparison'
            text/markdown: {}
            text/csv: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/evaluations/splits:
    post:
      tags:
      - evaluations
      summary: Split samples into folds within each group
      operationId: split_samples
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SplitRequest'
        required: true
      responses:
        '200':
          description: The folds
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Folds'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/evaluations/wilcoxon:
    post:
      tags:
      - evaluations
      summary: Test paired values by Wilcoxon's signed ranks
      operationId: test_signed_ranks
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WilcoxonRequest'
        required: true
      responses:
        '200':
          description: The test
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignedRanks'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/experiments:
    post:
      tags:
      - experiments
      summary: Compare the algorithms on labelled cases
      description: |-
        The body is cases as in an upload, each with a `label` or a `module`. Nothing is stored in any
        project. The job's result is an `ExperimentReport`.
      operationId: experiment_on_cases
      parameters:
      - name: algorithms
        in: query
        description: Separated by commas. By default all four.
        required: false
        schema:
          type: array
          items:
            $ref: '#/components/schemas/Algorithm'
        style: form
        explode: false
      - name: first_share
        in: query
        description: The share of the cases, oldest first, that comes in one upload. By default the paper's 800 of 1080.
        required: false
        schema:
          type: number
          format: double
          maximum: 1
          minimum: 0
      - name: later_uploads
        in: query
        description: How many uploads the rest is split into. By default the paper's 7.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 1
      - name: thresholds
        in: query
        description: Separated by commas, and tried with each algorithm that has a threshold. By default 0.1 to 0.9.
        required: false
        schema:
          type: array
          items:
            type: number
            format: double
        style: form
        explode: false
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Cases'
          application/x-ndjson:
            schema:
              type: string
        required: true
      responses:
        '202':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/jobs/{job}:
    get:
      tags:
      - jobs
      summary: Get a job
      operationId: get_job
      parameters:
      - name: job
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - jobs
      summary: Cancel a job
      description: A queued job fails at once and a running one soon after, except that an upload is never cut short.
      operationId: cancel_job
      parameters:
      - name: job
        in: path
        required: true
        schema:
          type: string
      responses:
        '200':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/keys:
    get:
      tags:
      - keys
      summary: List the keys, without their secrets
      operationId: list_keys
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_Key'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - keys
      summary: Make a key for one project
      operationId: make_key
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/KeyRequest'
        required: true
      responses:
        '201':
          description: The key
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewKey'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/keys/{id}:
    delete:
      tags:
      - keys
      summary: Revoke a key
      operationId: revoke_key
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: integer
          format: int64
      responses:
        '204':
          description: Revoked
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/orders/graph:
    post:
      tags:
      - orders
      summary: Count the class graph of a jar, a war or a ZIP of class files
      description: Nothing in it is run. The answer can be scored and solved as it is.
      operationId: count_graph
      parameters:
      - name: packages
        in: query
        description: Only the classes in these packages or below them, joined by commas.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/java-archive:
            schema:
              $ref: '#/components/schemas/File'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileForm'
        required: true
      responses:
        '200':
          description: The graph
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CountedGraph'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/orders/score:
    post:
      tags:
      - orders
      summary: Score an integration order, or several
      operationId: score_order
      parameters:
      - name: format
        in: query
        required: false
        schema:
          type: string
          enum:
          - json
          - csv
          - dot
          - mermaid
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OrderRequest'
        required: true
      responses:
        '200':
          description: The cost and the stubs
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrderScores'
            text/csv: {}
            text/vnd.graphviz: {}
            text/plain: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/orders/solve:
    post:
      tags:
      - orders
      summary: Find the integration order with the cheapest stubs
      description: The body is a graph, or a jar, a war or a ZIP of class files.
      operationId: solve_order
      parameters:
      - name: format
        in: query
        required: false
        schema:
          type: string
          enum:
          - json
          - csv
          - dot
          - mermaid
      - name: packages
        in: query
        description: Only the classes in these packages or below them, joined by commas.
        required: false
        schema:
          type: string
      - name: unbreakable
        in: query
        description: Kinds joined by commas, or nothing for none.
        required: false
        schema:
          type: string
      - name: dynamic
        in: query
        required: false
        schema:
          type: boolean
      - name: time_limit_ms
        in: query
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: Prefer
        in: header
        description: '`respond-async` makes it a job, whose result is JSON'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/java-archive:
            schema:
              $ref: '#/components/schemas/File'
          application/json:
            schema:
              $ref: '#/components/schemas/OrderRequest'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileForm'
        required: true
      responses:
        '200':
          description: The best order found within the time limit
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OrderPlan'
            text/csv: {}
            text/vnd.graphviz: {}
            text/plain: {}
        '202':
          description: A job whose result will be the plan
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects:
    get:
      tags:
      - projects
      summary: List the projects, by name
      description: A project's key sees only its own.
      operationId: list_projects
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_Project'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}:
    get:
      tags:
      - projects
      summary: Get a project
      operationId: get_project
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - projects
      summary: Create a project, or replace its settings
      description: Stored cases keep their clusters until a regrouping; the new settings place the cases that come later.
      operationId: put_project
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Settings'
        required: true
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
        '201':
          description: The new project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - projects
      summary: Delete a project, with its cases and their history
      operationId: delete_project
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      responses:
        '204':
          description: Deleted
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      tags:
      - projects
      summary: Change some of a project's settings
      description: '`null` restores a setting''s default.'
      operationId: patch_project
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Settings'
        required: true
      responses:
        '200':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/backup:
    get:
      tags:
      - projects
      summary: Download a backup of the whole project
      description: It has the cases, their history, the clusters, decisions, settings and feed, all as of one moment.
      operationId: back_up
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      responses:
        '200':
          description: The backup
          content:
            application/zip: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - projects
      summary: Restore a backup as a new project
      description: Cases, clusters and decisions have the ids that they had. Only the admin key may do it.
      operationId: restore_backup
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      requestBody:
        content:
          application/octet-stream:
            schema:
              $ref: '#/components/schemas/File'
        required: true
      responses:
        '201':
          description: The project
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Project'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/cases:
    get:
      tags:
      - cases
      summary: List cases
      description: Cases come upload by upload, and by `created_at` within an upload.
      operationId: list_cases
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: cluster
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/ClusterId'
      - name: module
        in: query
        description: This module, and those below it after a `/`.
        required: false
        schema:
          type: string
      - name: created_from
        in: query
        description: Created at or after this time.
        required: false
        schema:
          type: string
      - name: created_before
        in: query
        required: false
        schema:
          type: string
      - name: q
        in: query
        description: Text that the title, precondition, a step or an expected result contains. A to Z match in either case.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_Case'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - cases
      summary: Post cases, and learn their clusters
      description: |-
        The body is one case, an array of cases, or one case a line. A bad case is rejected in its result
        and the others are stored; if all are rejected the answer is a 422 that carries the report.
        The project is created if need be. Sending the same upload again changes nothing.
      operationId: post_cases
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: dry_run
        in: query
        description: Answer as usual, but store nothing.
        required: false
        schema:
          type: boolean
      - name: source
        in: query
        description: Put `source:` before each id, to keep apart systems that count alike.
        required: false
        schema:
          type: string
      - name: Prefer
        in: header
        description: '`respond-async` turns the upload into a job'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Cases'
          application/x-ndjson:
            schema:
              type: string
        required: true
      responses:
        '200':
          description: The cases are committed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UploadReport'
        '202':
          description: A job whose result will be the report
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/cases/{case}:
    get:
      tags:
      - cases
      summary: Get a case
      operationId: get_case
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: case
        in: path
        description: The case's id.
        required: true
        schema:
          type: string
        example: PERF-001
      responses:
        '200':
          description: The case, as it was sent
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Case'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - cases
      summary: Delete a case
      description: Its history stays, and restoring it or posting it again brings it back.
      operationId: delete_case
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: case
        in: path
        description: The case's id.
        required: true
        schema:
          type: string
        example: PERF-001
      responses:
        '204':
          description: Deleted
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/cases/{case}/compare/{other}:
    get:
      tags:
      - duplicates
      summary: Say whether two cases are duplicates, and how they differ
      operationId: compare_cases
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: case
        in: path
        description: The id of case `a`.
        required: true
        schema:
          type: string
        example: PERF-001
      - name: other
        in: path
        description: The id of case `b`.
        required: true
        schema:
          type: string
        example: PERF-002
      responses:
        '200':
          description: The verdict
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Finding'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/cases/{case}/history:
    get:
      tags:
      - cases
      summary: List a case's versions, newest first
      operationId: list_versions
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: case
        in: path
        description: The case's id.
        required: true
        schema:
          type: string
        example: PERF-001
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_Case'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/cases/{case}/restore:
    post:
      tags:
      - cases
      summary: Bring a deleted case back as it last was
      operationId: restore_case
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: case
        in: path
        description: The case's id.
        required: true
        schema:
          type: string
        example: PERF-001
      responses:
        '200':
          description: The case
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Case'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/cases/{case}/why:
    get:
      tags:
      - cases
      summary: Say why a case is in its cluster
      operationId: explain_case
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: case
        in: path
        description: The case's id.
        required: true
        schema:
          type: string
        example: PERF-001
      responses:
        '200':
          description: The reasons
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Explanation'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/changes:
    get:
      tags:
      - projects
      summary: Follow a project's changes
      description: They come in the order of their commits, and a cursor neither misses nor repeats one.
      operationId: list_changes
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: limit
        in: query
        description: How many cases a page names at most. A change without cases counts as one.
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      - name: from_now
        in: query
        description: Without a cursor, start from the present and not from the project's beginning.
        required: false
        schema:
          type: boolean
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Feed'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/clusters:
    get:
      tags:
      - clusters
      summary: List the clusters that have cases
      operationId: list_clusters
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: sort
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/ClusterOrder'
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_Cluster'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/clusters/{cluster}:
    get:
      tags:
      - clusters
      summary: Get a cluster
      description: |-
        A merged cluster's id gives the cluster that it was merged into. One that has lost all its cases
        still answers, with a size of 0.
      operationId: get_cluster
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: cluster
        in: path
        required: true
        schema:
          $ref: '#/components/schemas/ClusterId'
        example: 1
      responses:
        '200':
          description: The cluster
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cluster'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    patch:
      tags:
      - clusters
      summary: Name a cluster
      operationId: rename_cluster
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: cluster
        in: path
        required: true
        schema:
          $ref: '#/components/schemas/ClusterId'
        example: 1
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Renaming'
        required: true
      responses:
        '200':
          description: The cluster
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cluster'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/clusters/{cluster}/cases:
    post:
      tags:
      - clusters
      summary: Move cases into this cluster
      description: They stay in it through edits and regrouping.
      operationId: move_cases
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: cluster
        in: path
        required: true
        schema:
          $ref: '#/components/schemas/ClusterId'
        example: 1
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SomeCases'
        required: true
      responses:
        '200':
          description: This cluster
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cluster'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/clusters/{cluster}/merge:
    post:
      tags:
      - clusters
      summary: Merge other clusters into this one
      description: Their ids lead to this one from then on.
      operationId: merge_clusters
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: cluster
        in: path
        required: true
        schema:
          $ref: '#/components/schemas/ClusterId'
        example: 1
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SomeClusters'
        required: true
      responses:
        '200':
          description: This cluster
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cluster'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/clusters/{cluster}/split:
    post:
      tags:
      - clusters
      summary: Make a new cluster of some of this one's cases
      operationId: split_cluster
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: cluster
        in: path
        required: true
        schema:
          $ref: '#/components/schemas/ClusterId'
        example: 1
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SomeCases'
        required: true
      responses:
        '201':
          description: The new cluster
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cluster'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/decisions:
    get:
      tags:
      - duplicates
      summary: List decisions, newest first
      operationId: list_decisions
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_Decision'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    post:
      tags:
      - duplicates
      summary: Confirm or dismiss duplicates, or choose their keeper
      description: All are taken or none. A decision holds for a case until its text changes, and deletes nothing.
      operationId: decide
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDecisions'
        required: true
      responses:
        '201':
          description: The decisions are taken
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Decided'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/decisions/{decisions}:
    delete:
      tags:
      - duplicates
      summary: Undo decisions
      operationId: undo_decisions
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: decisions
        in: path
        description: An id, or several joined by commas.
        required: true
        schema:
          type: string
        example: 1,2
      responses:
        '204':
          description: Undone
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/duplicates:
    get:
      tags:
      - duplicates
      summary: List groups of duplicates, surest first
      description: Each case to remove duplicates its group's keeper itself.
      operationId: list_duplicates
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: list
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/ReviewList'
      - name: cluster
        in: query
        description: Groups with a case in this cluster.
        required: false
        schema:
          $ref: '#/components/schemas/ClusterId'
      - name: module
        in: query
        description: Groups with a case in this module, or in one below it.
        required: false
        schema:
          type: string
      - name: verdict
        in: query
        description: '`exact` for groups with one text, and `duplicate` for the others.'
        required: false
        schema:
          type: string
          enum:
          - exact
          - duplicate
      - name: confirmed
        in: query
        description: False for the groups that still wait for a decision.
        required: false
        schema:
          type: boolean
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_DuplicateGroup'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/duplicates/{case}:
    get:
      tags:
      - duplicates
      summary: List all the cases to remove from a keeper's group
      operationId: list_group_members
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: case
        in: path
        description: The case's id.
        required: true
        schema:
          type: string
        example: PERF-001
      - name: list
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/ReviewList'
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page, which is empty if the case keeps no group
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_GroupMember'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/experiments:
    post:
      tags:
      - experiments
      summary: Compare the algorithms on a project's cases, with their modules as labels
      description: |-
        Cases without a module are left out, and the project does not change. The job's result is an
        `ExperimentReport`.
      operationId: experiment_on_project
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: algorithms
        in: query
        description: Separated by commas. By default all four.
        required: false
        schema:
          type: array
          items:
            $ref: '#/components/schemas/Algorithm'
        style: form
        explode: false
      - name: first_share
        in: query
        description: The share of the cases, oldest first, that comes in one upload. By default the paper's 800 of 1080.
        required: false
        schema:
          type: number
          format: double
          maximum: 1
          minimum: 0
      - name: later_uploads
        in: query
        description: How many uploads the rest is split into. By default the paper's 7.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 1
      - name: thresholds
        in: query
        description: Separated by commas, and tried with each algorithm that has a threshold. By default 0.1 to 0.9.
        required: false
        schema:
          type: array
          items:
            type: number
            format: double
        style: form
        explode: false
      responses:
        '202':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/exports/{content}:
    get:
      tags:
      - projects
      summary: Download the cases, the clusters or the keep/remove list
      operationId: export
      parameters:
      - name: project
        in: path
        required: true
        schema:
          type: string
        example: demo
      - name: content
        in: path
        required: true
        schema:
          type: string
          enum:
          - cases
          - clusters
          - duplicates
      - name: format
        in: query
        required: false
        schema:
          type: string
          enum:
          - xlsx
          - csv
          - ndjson
      responses:
        '200':
          description: The file
          headers:
            Testsift-Cut-Cells:
              schema:
                type: integer
                format: int32
                minimum: 0
              description: How many texts were too long for an Excel cell
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
            text/csv: {}
            application/x-ndjson: {}
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/imports:
    post:
      tags:
      - cases
      summary: Import a spreadsheet, a mind map or a system's export
      description: |-
        The body is the file, or a form with the file as its only field. The report's `parts` say what
        was read and what was not. Importing a file again changes nothing.
      operationId: import_file
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: filename
        in: query
        description: Its extension helps to tell the kinds of text apart.
        required: false
        schema:
          type: string
      - name: dry_run
        in: query
        description: Answer as usual, but store nothing.
        required: false
        schema:
          type: boolean
      - name: source
        in: query
        description: Put `source:` before each id, to keep apart files that count alike.
        required: false
        schema:
          type: string
      - name: overwrite
        in: query
        description: Replace stored cases even if most of the new texts are unrelated to them.
        required: false
        schema:
          type: boolean
      - name: prune
        in: query
        description: |-
          Delete the source's cases that the file does not have, provided that there are at most this
          many. A dry run lists them however many they are.
        required: false
        schema:
          type: integer
          minimum: 0
      - name: columns
        in: query
        description: Fields with a header or a column's letter, like `title:测试点,steps:C`.
        required: false
        schema:
          type: string
      - name: sheets
        in: query
        description: The names of the only sheets to read, joined by commas.
        required: false
        schema:
          type: string
      - name: encoding
        in: query
        description: Such as `gbk`, `big5` or `utf-16le`.
        required: false
        schema:
          type: string
      - name: dates
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/DateOrder'
      - name: Prefer
        in: header
        description: '`respond-async` turns the import into a job'
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/octet-stream:
            schema:
              $ref: '#/components/schemas/File'
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/FileForm'
        required: true
      responses:
        '200':
          description: The cases are committed
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/UploadReport'
        '202':
          description: A job whose result will be the report
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/matches:
    post:
      tags:
      - duplicates
      summary: Find the stored cases that a draft repeats or resembles
      description: A bare title will do. Nothing is stored.
      operationId: match_draft
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewCase'
        required: true
      responses:
        '200':
          description: The matches
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Matches'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/regroup:
    post:
      tags:
      - clusters
      summary: Cluster the whole project afresh
      description: |-
        Clusters that carry on keep their ids, and what people decided stays. The job's result is a
        `RegroupReport`.
      operationId: regroup
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: dry_run
        in: query
        description: Report what would move, and change nothing.
        required: false
        schema:
          type: boolean
      responses:
        '202':
          description: The job
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/summary:
    get:
      tags:
      - projects
      summary: Get a project's counts and its growth over time
      operationId: get_summary
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: period
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Period'
      responses:
        '200':
          description: The summary
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/tokens:
    post:
      tags:
      - projects
      summary: See how the project splits a text into words
      operationId: split_text
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Sample'
        required: true
      responses:
        '200':
          description: The tokens, in order
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tokens'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/projects/{project}/variants:
    get:
      tags:
      - duplicates
      summary: List families of variants, each a candidate for one parameterised case
      description: A page covers up to 500 cases, so it may be empty and still have a `next`.
      operationId: list_variants
      parameters:
      - name: project
        in: path
        description: The project's name.
        required: true
        schema:
          type: string
        example: demo
      - name: cluster
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/ClusterId'
      - name: module
        in: query
        description: This module, and those below it after a `/`.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_VariantFamily'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/reviews/cross-validations:
    post:
      tags:
      - reviews
      summary: Cross-validate a training, and keep no model
      operationId: cross_validate
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrainingRequest'
        required: true
      responses:
        '202':
          description: A job whose result will be an `Evaluation`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/reviews/grade-table:
    get:
      tags:
      - reviews
      summary: Get the table that turns labels into grades
      operationId: get_grade_table
      responses:
        '200':
          description: The table
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GradeTable'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    put:
      tags:
      - reviews
      summary: Replace the table of grades
      operationId: put_grade_table
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GradeTable'
        required: true
      responses:
        '200':
          description: The table
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/GradeTable'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - reviews
      summary: Go back to the default table of grades
      operationId: reset_grade_table
      responses:
        '204':
          description: Done
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/reviews/grades:
    post:
      tags:
      - reviews
      summary: Label and grade code review comments
      operationId: grade_comments
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/GradingRequest'
        required: true
      responses:
        '200':
          description: The grades
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Grades'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/reviews/models:
    get:
      tags:
      - reviews
      summary: List the trained models
      operationId: list_models
      parameters:
      - name: limit
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Limit'
      - name: cursor
        in: query
        required: false
        schema:
          $ref: '#/components/schemas/Cursor'
      responses:
        '200':
          description: A page
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/List_ReviewModel'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
  /v1/reviews/models/{model}:
    put:
      tags:
      - reviews
      summary: Train a model on your own labels
      description: A model of the same name serves until the job is done.
      operationId: train_model
      parameters:
      - name: model
        in: path
        required: true
        schema:
          type: string
        example: ours
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TrainingRequest'
        required: true
      responses:
        '202':
          description: A job whose result will be a `ReviewModel`
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
    delete:
      tags:
      - reviews
      summary: Delete a model
      operationId: delete_model
      parameters:
      - name: model
        in: path
        required: true
        schema:
          type: string
        example: ours
      responses:
        '204':
          description: Deleted
        default:
          description: An error
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
components:
  schemas:
    Access:
      type: string
      enum:
      - read
      - write
    Agreement:
      allOf:
      - $ref: '#/components/schemas/Scores'
        description: Each label against the cluster that matches it best, averaged by the labels' sizes.
      - type: object
        required:
        - clusters
        - b_cubed
        - ari
        - nmi
        properties:
          clusters:
            type: integer
            minimum: 0
          b_cubed:
            $ref: '#/components/schemas/Scores'
            description: |-
              For each case, how much of its cluster has its label and how much of its label is in its
              cluster, averaged over cases.
          ari:
            type: number
            format: double
            description: 'The adjusted Rand index: 0 by chance, 1 at best.'
          nmi:
            type: number
            format: double
            description: Mutual information over the mean of the two entropies.
    Algorithm:
      type: string
      enum:
      - time-graph
      - t-single-pass
      - single-pass
      - k-means
    Alternative:
      type: string
      enum:
      - two-sided
      - greater
      - less
    Basis:
      type: string
      description: How a case came to its cluster.
      enum:
      - founded
      - nearest
      - grouped
      - twin
      - moved
      - curated
    BertSettings:
      type: object
      description: '`batch` and `max_tokens` default to the paper''s.'
      properties:
        epochs:
          type: integer
          description: How many times each example is seen.
          default: 3
          minimum: 0
        layers:
          type: integer
          description: How many layers are trained, from the top. The rest stay frozen.
          default: 2
          minimum: 0
        learning_rate:
          type: number
          format: double
          description: Adam's peak rate. The paper trains every layer at 3e-5; a few layers need more.
          default: 0.0002
        batch:
          type: integer
          description: The examples in one step.
          default: 32
          minimum: 0
        max_tokens:
          type: integer
          description: The rest of a longer text is not read.
          default: 256
          minimum: 0
      additionalProperties: false
    Bootstrap:
      type: object
      properties:
        resamples:
          type: integer
          default: 1000
          minimum: 0
        confidence:
          type: number
          format: double
          default: 0.95
        seed:
          type: integer
          format: int64
          default: 0
          minimum: 0
      additionalProperties: false
    Case:
      allOf:
      - $ref: '#/components/schemas/CaseContent'
      - type: object
        required:
        - id
        - cluster
        - score
        - revision
        - uploaded_at
        properties:
          id:
            type: string
          cluster:
            oneOf:
            - $ref: '#/components/schemas/ClusterId'
              description: Null only for a deleted version in a history.
            - type: 'null'
          score:
            type:
            - number
            - 'null'
            format: float
            description: How alike the case and its cluster were when it was placed, from 0 to 1.
          revision:
            type: integer
            format: int32
            description: Counts the case's versions from 1.
            minimum: 0
          uploaded_at:
            type: string
            format: date-time
            description: When this version arrived.
          deleted_at:
            type:
            - string
            - 'null'
            format: date-time
    CaseContent:
      allOf:
      - $ref: '#/components/schemas/CaseText'
      - type: object
        required:
        - module
        - created_at
        - updated_at
        - extra
        properties:
          module:
            type: string
          created_at:
            type: string
            format: date-time
            description: As sent, or else the time of arrival.
          updated_at:
            type:
            - string
            - 'null'
            format: date-time
            description: The latest that was sent. Writes from before it are ignored.
          extra:
            type: object
            description: The fields that testsift does not know.
      description: One version of a case.
    CaseText:
      type: object
      description: What a case says.
      required:
      - title
      - precondition
      - steps
      - expected
      properties:
        title:
          type: string
        precondition:
          type: string
        steps:
          type: array
          items:
            type: string
        expected:
          type: array
          items:
            type: string
          description: '`expected[i]` belongs to `steps[i]` where the source pairs them.'
    Cases:
      oneOf:
      - $ref: '#/components/schemas/NewCase'
      - type: array
        items:
          $ref: '#/components/schemas/NewCase'
    Caution:
      type: string
      description: In order of precedence.
      enum:
      - set_up_or_clean_up
      - other_product
      - other_module
      - short_title
      - other_words
    ChanceAgreement:
      type: object
      required:
      - mcc
      - kappa
      properties:
        mcc:
          type: number
          format: double
          description: Matthews' correlation. It is 0 where the truth or the prediction never varies.
        kappa:
          type:
          - number
          - 'null'
          format: double
          description: Cohen's.
    Change:
      allOf:
      - $ref: '#/components/schemas/Event'
      - type: object
        required:
        - seq
        - at
        - cases
        properties:
          seq:
            type: integer
            format: int64
            description: Counts the project's commits from 1. The parts of one commit share it.
          at:
            type: string
            format: date-time
          cases:
            type: array
            items:
              $ref: '#/components/schemas/ChangedCase'
            description: The cases that it wrote, and where that left them.
      description: A commit, or a part of a large one.
    ChangedCase:
      type: object
      required:
      - id
      - cluster
      properties:
        id:
          type: string
        cluster:
          oneOf:
          - $ref: '#/components/schemas/ClusterId'
            description: Null if it was deleted.
          - type: 'null'
    ChiSquaredTest:
      type: object
      required:
      - statistic
      - p_value
      properties:
        statistic:
          type: number
          format: double
        p_value:
          type: number
          format: double
    ClassGraph:
      type: object
      required:
      - classes
      - dependencies
      properties:
        classes:
          type: array
          items:
            type: string
        dependencies:
          type: array
          items:
            $ref: '#/components/schemas/Dependency'
    ClassificationKind:
      type: string
      enum:
      - binary
      - multi_class
      - multi_label
    ClassificationRequest:
      type: object
      required:
      - truth
      properties:
        truth:
          type: array
          items: {}
          description: For each sample a class, a row of 0 and 1, or a list of label names.
        predicted:
          type:
          - array
          - 'null'
          items: {}
        scores:
          type:
          - array
          - 'null'
          items: {}
          description: For each sample a row with a score for each label, or for two classes the second's score.
        threshold:
          oneOf:
          - $ref: '#/components/schemas/Threshold'
            description: 0.5 by default.
          - type: 'null'
        labels:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/LabelName'
          description: The classes, or the names of the rows' columns.
        zero_division:
          $ref: '#/components/schemas/ZeroDivision'
        groups:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/LabelName'
          description: For each sample its project, its fold or whatever else to slice by.
        bootstrap:
          oneOf:
          - $ref: '#/components/schemas/Bootstrap'
          - type: 'null'
      additionalProperties: false
    Cluster:
      type: object
      required:
      - id
      - name
      - named
      - size
      - keywords
      - typical_cases
      - modules
      - first_at
      - last_at
      properties:
        id:
          $ref: '#/components/schemas/ClusterId'
        name:
          type: string
          description: The one that it was given, or else its most distinctive words, which change as it does.
        named:
          type: boolean
          description: Whether a person gave the name.
        size:
          type: integer
          format: int32
          minimum: 0
        keywords:
          type: array
          items:
            type: string
        typical_cases:
          type: array
          items:
            $ref: '#/components/schemas/TypicalCase'
          description: The cases nearest to its centre.
        modules:
          type: array
          items:
            $ref: '#/components/schemas/ModuleCount'
          description: The ten modules that most of its cases are filed under.
        first_at:
          type:
          - string
          - 'null'
          format: date-time
          description: The earliest `created_at` of its cases.
        last_at:
          type:
          - string
          - 'null'
          format: date-time
    ClusterId:
      type: integer
      format: int32
      description: Counts from 1 within a project, and is never given to another cluster.
      minimum: 0
    ClusterOrder:
      type: string
      enum:
      - size
      - recent
    ClusterSettings:
      type: object
      properties:
        algorithm:
          $ref: '#/components/schemas/Algorithm'
          default: time-graph
        threshold:
          type:
          - number
          - 'null'
          format: double
          description: |-
            The score above which a case joins a cluster: by default 0.5 for `t-single-pass` and 0.15
            for `single-pass`. The other algorithms have none.
          default: null
          maximum: 1
          minimum: 0
        k:
          type:
          - integer
          - 'null'
          format: int32
          description: 'How many clusters `k-means` makes: by default the square root of half the cases.'
          default: null
          maximum: 1000
          minimum: 1
        window_seconds:
          type: integer
          format: int32
          description: 'For `t-single-pass`: posts this close together count as one upload.'
          default: 600
          minimum: 0
        terms:
          type: array
          items:
            type: string
          description: Words to keep whole, such as product names.
          default: []
        stop_words:
          type: array
          items:
            type: string
          description: Words to ignore.
          default: []
    Comparison:
      type: object
      description: What two cases are to each other, and why.
      required:
      - verdict
      - score
      - differences
      - difference_count
      properties:
        verdict:
          $ref: '#/components/schemas/Verdict'
        score:
          type: number
          format: float
          description: From 0 to 1. It rises with the chance of a duplicate, not with likeness.
        differences:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
          description: The first 50, in reading order.
        difference_count:
          type: integer
          description: How many differences there are in all.
          minimum: 0
    ConfusionCounts:
      type: object
      required:
      - tp
      - fp
      - fn
      - tn
      properties:
        tp:
          type: integer
          format: int64
          minimum: 0
        fp:
          type: integer
          format: int64
          minimum: 0
        fn:
          type: integer
          format: int64
          minimum: 0
        tn:
          type: integer
          format: int64
          minimum: 0
    Contestant:
      type: object
      required:
      - name
      properties:
        name:
          type: string
        predicted:
          type:
          - array
          - 'null'
          items: {}
        scores:
          type:
          - array
          - 'null'
          items: {}
        threshold:
          oneOf:
          - $ref: '#/components/schemas/Threshold'
          - type: 'null'
        values:
          type:
          - array
          - 'null'
          items:
            type: number
            format: double
          description: 'In place of predictions: the measure in each group.'
      additionalProperties: false
    Correction:
      type: string
      description: How p-values are raised for there being several.
      enum:
      - holm
      - bonferroni
      - fdr_bh
    CountedGraph:
      allOf:
      - $ref: '#/components/schemas/ClassGraph'
      - type: object
        required:
        - notes
        properties:
          notes:
            type: array
            items:
              type: string
            description: What was left out, and why.
    CouplingWeights:
      type: object
      description: Only their ratio counts.
      required:
      - attributes
      - methods
      properties:
        attributes:
          type: number
          format: double
        methods:
          type: number
          format: double
      additionalProperties: false
    Cursor:
      type: string
      description: The `next` of the page before.
    DateOrder:
      type: string
      description: How to read 01/02/2024.
      enum:
      - day_first
      - month_first
    Decided:
      type: object
      required:
      - decisions
      properties:
        decisions:
          type: array
          items:
            $ref: '#/components/schemas/DecisionId'
          description: Their ids, in order.
    Decision:
      type: object
      required:
      - id
      - action
      - keep
      - remove
      - at
      - undone
      properties:
        id:
          $ref: '#/components/schemas/DecisionId'
        action:
          $ref: '#/components/schemas/DecisionAction'
        keep:
          type: string
        remove:
          type: array
          items:
            type: string
        at:
          type: string
          format: date-time
        undone:
          type: boolean
    DecisionAction:
      type: string
      enum:
      - confirm
      - dismiss
      - keep
    DecisionId:
      type: integer
      format: int32
      description: Counts from 1 within a project.
      minimum: 0
    Dependency:
      type: object
      description: '`from` depends on `to`.'
      required:
      - from
      - to
      properties:
        from:
          type: string
        to:
          type: string
        kind:
          $ref: '#/components/schemas/DependencyKind'
        attributes:
          type: integer
          format: int32
          description: How many of the target's attributes are used.
          minimum: 0
        methods:
          type: integer
          format: int32
          description: How many of its methods.
          minimum: 0
      additionalProperties: false
    DependencyKind:
      type: string
      description: From the strongest to the weakest.
      enum:
      - inheritance
      - composition
      - aggregation
      - association
      - dependency
    Difference:
      type: object
      description: One place where two cases differ. A side is null if the words are only in the other case.
      required:
      - kind
      - a
      - b
      properties:
        kind:
          $ref: '#/components/schemas/DifferenceKind'
        a:
          oneOf:
          - $ref: '#/components/schemas/TextSpan'
          - type: 'null'
        b:
          oneOf:
          - $ref: '#/components/schemas/TextSpan'
          - type: 'null'
    DifferenceKind:
      type: string
      enum:
      - number
      - negation
      - opposite
      - symbol
      - other_object
      - rewording
    Duplicate:
      type: object
      required:
      - id
      - title
      - module
      - score
      - caution
      properties:
        id:
          type: string
        title:
          type: string
        module:
          type: string
        score:
          type: number
          format: float
        caution:
          oneOf:
          - $ref: '#/components/schemas/Caution'
            description: Why the pair needs a look before either case is removed.
          - type: 'null'
    DuplicateCounts:
      type: object
      required:
      - groups
      - removable
      - confirmed
      - needs_a_look
      properties:
        groups:
          type: integer
          format: int32
          description: In the safe list.
          minimum: 0
        removable:
          type: integer
          format: int32
          description: Their cases without the keepers.
          minimum: 0
        confirmed:
          type: integer
          format: int32
          description: How many of those a person has confirmed.
          minimum: 0
        needs_a_look:
          type: integer
          format: int32
          description: Groups in the other list.
          minimum: 0
    DuplicateGroup:
      type: object
      required:
      - keep
      - title
      - module
      - cluster
      - score
      - confirmed
      - removals
      - remove
      properties:
        keep:
          type: string
          description: The id of the case to keep. The title, module and cluster are its own.
        title:
          type: string
        module:
          type: string
        cluster:
          $ref: '#/components/schemas/ClusterId'
        score:
          type:
          - number
          - 'null'
          format: float
          description: The lowest of the others' scores.
        confirmed:
          type: boolean
          description: Whether a person has confirmed all the others.
        removals:
          type: integer
          format: int64
          description: How many others there are.
        remove:
          type: array
          items:
            $ref: '#/components/schemas/GroupMember'
          description: The first 100 of them.
    Evaluation:
      allOf:
      - $ref: '#/components/schemas/Metrics'
      - type: object
        required:
        - kind
        - notes
        properties:
          kind:
            $ref: '#/components/schemas/ClassificationKind'
          confusion_matrix:
            type:
            - array
            - 'null'
            items:
              type: array
              items:
                type: integer
                format: int64
                minimum: 0
            description: 'For up to 200 classes: a row for each true class, and a column for each predicted one.'
          ranking:
            oneOf:
            - $ref: '#/components/schemas/Ranking'
              description: With `scores`.
            - type: 'null'
          intervals:
            type:
            - object
            - 'null'
            description: 'With `bootstrap`: the ends of each measure''s percentile interval.'
            additionalProperties:
              type: array
              items:
                type: number
                format: double
            propertyNames:
              type: string
              description: One figure to compare by.
              enum:
              - hamming_loss
              - zero_one_loss
              - micro_f1
              - macro_precision
              - macro_recall
              - macro_f1
              - weighted_f1
          over_groups:
            type:
            - object
            - 'null'
            description: With `groups`.
            additionalProperties:
              $ref: '#/components/schemas/Spread'
            propertyNames:
              type: string
              description: One figure to compare by.
              enum:
              - hamming_loss
              - zero_one_loss
              - micro_f1
              - macro_precision
              - macro_recall
              - macro_f1
              - weighted_f1
          groups:
            type:
            - array
            - 'null'
            items:
              $ref: '#/components/schemas/Slice'
          notes:
            type: array
            items:
              type: string
            description: Which figures are undefined.
    Event:
      oneOf:
      - type: object
        description: Cases were created or updated, and by an import maybe deleted.
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - uploaded
      - type: object
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - deleted
      - type: object
        required:
        - type
        properties:
          type:
            type: string
            enum:
            - settings_changed
      - type: object
        required:
        - cluster
        - name
        - type
        properties:
          cluster:
            $ref: '#/components/schemas/ClusterId'
          name:
            type:
            - string
            - 'null'
            description: Null for the automatic one.
          type:
            type: string
            enum:
            - renamed
      - type: object
        required:
        - clusters
        - into
        - type
        properties:
          clusters:
            type: array
            items:
              $ref: '#/components/schemas/ClusterId'
          into:
            $ref: '#/components/schemas/ClusterId'
          type:
            type: string
            enum:
            - merged
      - type: object
        required:
        - cluster
        - into
        - type
        properties:
          cluster:
            $ref: '#/components/schemas/ClusterId'
          into:
            $ref: '#/components/schemas/ClusterId'
          type:
            type: string
            enum:
            - split
      - type: object
        required:
        - into
        - type
        properties:
          into:
            $ref: '#/components/schemas/ClusterId'
          type:
            type: string
            enum:
            - moved
      - type: object
        required:
        - moved
        - type
        properties:
          moved:
            type: integer
            minimum: 0
          type:
            type: string
            enum:
            - regrouped
      - type: object
        required:
        - decisions
        - type
        properties:
          decisions:
            type: array
            items:
              $ref: '#/components/schemas/DecisionId'
          type:
            type: string
            enum:
            - decided
      - type: object
        required:
        - decisions
        - type
        properties:
          decisions:
            type: array
            items:
              $ref: '#/components/schemas/DecisionId'
          type:
            type: string
            enum:
            - undone
      description: What a commit was.
    ExperimentOutcome:
      allOf:
      - $ref: '#/components/schemas/Agreement'
      - type: object
        required:
        - algorithm
        properties:
          algorithm:
            $ref: '#/components/schemas/Algorithm'
          threshold:
            type:
            - number
            - 'null'
            format: double
            description: Given in the sweep only.
    ExperimentReport:
      type: object
      required:
      - cases
      - labels
      - algorithms
      - sweep
      properties:
        cases:
          type: integer
          minimum: 0
        labels:
          type: integer
          minimum: 0
        algorithms:
          type: array
          items:
            $ref: '#/components/schemas/ExperimentOutcome'
          description: Each algorithm with its defaults, except that `k-means` is told the number of labels.
        sweep:
          type: array
          items:
            $ref: '#/components/schemas/ExperimentOutcome'
    Explanation:
      type: object
      required:
      - cluster
      - basis
      - score
      - time_factor
      - shared_words
      properties:
        cluster:
          $ref: '#/components/schemas/ClusterId'
        basis:
          $ref: '#/components/schemas/Basis'
        score:
          type: number
          format: float
          description: How alike the case and the cluster were when it was placed, from 0 to 1.
        time_factor:
          type: number
          format: float
          description: What time multiplied the cluster's pull by; 1 where it played no part.
        shared_words:
          type: array
          items:
            $ref: '#/components/schemas/SharedWord'
          description: What it shares with the cluster's other cases now, strongest first.
    Feed:
      type: object
      required:
      - items
      - next
      - cursor
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Change'
        next:
          type:
          - string
          - 'null'
          description: '`cursor` again if there is more to read already, and otherwise null.'
        cursor:
          type: string
          description: Keep it, and pass it to get what happens after this page.
    File:
      type: string
      format: binary
    FileForm:
      type: object
      required:
      - file
      properties:
        file:
          $ref: '#/components/schemas/File'
    Finding:
      allOf:
      - $ref: '#/components/schemas/Comparison'
      - type: object
        required:
        - caution
        properties:
          caution:
            oneOf:
            - $ref: '#/components/schemas/Caution'
              description: Why an exact or duplicate pair needs a look before either case is removed.
            - type: 'null'
    Flow:
      type: object
      required:
      - from
      - to
      - cases
      - dissolves
      - new_cluster
      properties:
        from:
          $ref: '#/components/schemas/ClusterId'
        to:
          $ref: '#/components/schemas/ClusterId'
        cases:
          type: integer
          minimum: 0
        dissolves:
          type: boolean
          description: Whether `from` is left without cases. Its id then leads to where most of them went.
        new_cluster:
          type:
          - string
          - 'null'
          description: The name of `to`, if it is a new cluster.
    Folds:
      type: object
      required:
      - folds
      properties:
        folds:
          type: array
          items:
            type: integer
            minimum: 0
          description: Each sample's fold, from 0.
    GradeCounts:
      type: object
      required:
      - comments
      - labels
      - grades
      properties:
        comments:
          type: integer
          minimum: 0
        labels:
          type: object
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
        grades:
          type: object
          additionalProperties:
            type: integer
            minimum: 0
          propertyNames:
            type: string
    GradeRule:
      type: object
      required:
      - grade
      properties:
        when:
          type: object
          description: Labels, each 0 or 1. Those that are left out may be either.
          additionalProperties:
            type: integer
            format: int32
            minimum: 0
          propertyNames:
            type: string
        grade:
          type: string
      additionalProperties: false
    GradeTable:
      type: object
      description: The first rule that fits gives the grade.
      required:
      - rules
      properties:
        rules:
          type: array
          items:
            $ref: '#/components/schemas/GradeRule'
      additionalProperties: false
    GradedComment:
      type: object
      required:
      - labels
      - scores
      - words
      - grade
      properties:
        labels:
          type: object
          additionalProperties:
            type: integer
            format: int32
            minimum: 0
          propertyNames:
            type: string
        scores:
          type: object
          description: From 0 to 1. A label applies from 0.5.
          additionalProperties:
            type: number
            format: float
          propertyNames:
            type: string
        words:
          type: object
          description: For each label that applies, the words that count most for it.
          additionalProperties:
            type: array
            items:
              type: string
          propertyNames:
            type: string
        grade:
          type:
          - string
          - 'null'
          description: Null if no rule fits.
    Grades:
      type: object
      required:
      - summary
      - by_project
      - by_reviewer
      - notes
      - results
      properties:
        summary:
          $ref: '#/components/schemas/GradeCounts'
        by_project:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/GradeCounts'
          propertyNames:
            type: string
        by_reviewer:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/GradeCounts'
          propertyNames:
            type: string
        notes:
          type: array
          items:
            type: string
        results:
          type: array
          items:
            $ref: '#/components/schemas/GradedComment'
          description: One for each comment, in order.
    GradingRequest:
      type: object
      required:
      - comments
      properties:
        comments:
          type: array
          items:
            $ref: '#/components/schemas/ReviewComment'
        model:
          type:
          - string
          - 'null'
          description: Without it, the built-in one.
        table:
          oneOf:
          - $ref: '#/components/schemas/GradeTable'
            description: In place of the service's, for this call.
          - type: 'null'
      additionalProperties: false
    GroupMember:
      type: object
      description: A duplicate of its group's keeper.
      required:
      - id
      - title
      - module
      - cluster
      - verdict
      - score
      - caution
      - confirmed
      properties:
        id:
          type: string
        title:
          type: string
        module:
          type: string
        cluster:
          $ref: '#/components/schemas/ClusterId'
        verdict:
          oneOf:
          - $ref: '#/components/schemas/Verdict'
            description: Null, like the score, where only a person calls it a duplicate.
          - type: 'null'
        score:
          type:
          - number
          - 'null'
          format: float
        caution:
          oneOf:
          - $ref: '#/components/schemas/Caution'
          - type: 'null'
        confirmed:
          type: boolean
    Growth:
      type: object
      description: A period in which cases were created.
      required:
      - start
      - new_cases
      - new_clusters
      - cases
      - clusters
      properties:
        start:
          type: string
          format: date
          description: Its first day, in the project's time zone.
        new_cases:
          type: integer
          format: int32
          minimum: 0
        new_clusters:
          type: integer
          format: int32
          description: Clusters whose first case is from this period.
          minimum: 0
        cases:
          type: integer
          format: int32
          description: Up to the end of the period.
          minimum: 0
        clusters:
          type: integer
          format: int32
          minimum: 0
    ImportColumn:
      type: object
      required:
      - letter
      - header
      - field
      properties:
        letter:
          type: string
          description: '`A` for the first.'
        header:
          type: string
        field:
          $ref: '#/components/schemas/ImportField'
    ImportField:
      type: string
      description: What a column is taken for.
      enum:
      - id
      - title
      - precondition
      - steps
      - data
      - expected
      - module
      - created_at
      - extra
      - ignored
    ImportFormat:
      type: string
      enum:
      - workbook
      - csv
      - markdown
      - json
      - testlink
      - xmind
      - gherkin
    ImportPart:
      type: object
      description: A sheet, a table, a mind map or a whole file.
      required:
      - name
      - format
      - cases
      - columns
      - skipped_rows
      - skipped_row_count
      - notes
      properties:
        name:
          type: string
          description: A sheet's name, after that of its file if that is in a ZIP.
        format:
          oneOf:
          - $ref: '#/components/schemas/ImportFormat'
            description: Null for a member of a ZIP that is in no known format.
          - type: 'null'
        encoding:
          type:
          - string
          - 'null'
          description: What a text was decoded from.
        skipped:
          type:
          - string
          - 'null'
          description: Why none of it was read.
        cases:
          type: integer
          description: How many of the results are from it.
          minimum: 0
        columns:
          type: array
          items:
            $ref: '#/components/schemas/ImportColumn'
        skipped_rows:
          type: array
          items:
            $ref: '#/components/schemas/SkippedRow'
          description: The first 1000 rows or topics that hold something and are no case.
        skipped_row_count:
          type: integer
          minimum: 0
        notes:
          type: array
          items:
            type: string
          description: What was assumed in reading it.
    Job:
      type: object
      required:
      - id
      - status
      - progress
      - created_at
      - finished_at
      properties:
        id:
          type: string
        status:
          $ref: '#/components/schemas/JobStatus'
        progress:
          type: number
          format: float
          description: From 0 to 1.
        result:
          type:
          - object
          - 'null'
          description: Once it is done.
        error:
          oneOf:
          - $ref: '#/components/schemas/JobError'
            description: Once it has failed. A cancelled job fails with the code `cancelled`.
          - type: 'null'
        created_at:
          type: string
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
    JobError:
      type: object
      description: Why a job failed.
      required:
      - code
      - detail
      properties:
        code:
          type: string
        detail:
          type: string
    JobStatus:
      type: string
      enum:
      - queued
      - running
      - done
      - failed
    Key:
      type: object
      required:
      - id
      - project
      - access
      - created_at
      properties:
        id:
          type: integer
          format: int64
        project:
          type: string
        access:
          $ref: '#/components/schemas/Access'
        created_at:
          type: string
          format: date-time
    KeyRequest:
      type: object
      required:
      - project
      - access
      properties:
        project:
          type: string
          description: It need not exist yet.
          example: demo
        access:
          $ref: '#/components/schemas/Access'
      additionalProperties: false
    LabelMetrics:
      allOf:
      - $ref: '#/components/schemas/Rates'
      - $ref: '#/components/schemas/ConfusionCounts'
      - $ref: '#/components/schemas/ChanceAgreement'
      - $ref: '#/components/schemas/LabelRanking'
      - type: object
        required:
        - label
        - support
        properties:
          label:
            $ref: '#/components/schemas/LabelName'
          support:
            type: integer
            format: int64
            description: How many samples truly have it.
            minimum: 0
    LabelName:
      oneOf:
      - type: integer
        format: int64
      - type: string
      description: The name of a class, a label or a group. `1` and `"1"` are the same.
    LabelRanking:
      type: object
      description: Each is null without scores, or where the truth never varies.
      required:
      - roc_auc
      - average_precision
      - best_threshold
      - best_f1
      properties:
        roc_auc:
          type:
          - number
          - 'null'
          format: double
        average_precision:
          type:
          - number
          - 'null'
          format: double
        best_threshold:
          type:
          - number
          - 'null'
          format: double
          description: The threshold with the highest F1 on these samples, which flatters it.
        best_f1:
          type:
          - number
          - 'null'
          format: double
    LabelledComment:
      type: object
      required:
      - text
      - labels
      properties:
        text:
          type: string
        labels:
          type: object
          description: Each 0 or 1. A label that is left out is 0.
          additionalProperties:
            type: integer
            format: int32
            minimum: 0
          propertyNames:
            type: string
        group:
          oneOf:
          - $ref: '#/components/schemas/LabelName'
            description: 'For cross-validation: its project.'
          - type: 'null'
        fold:
          type:
          - integer
          - 'null'
          minimum: 0
      additionalProperties: false
    Learning:
      type: object
      description: How the DQN did. The plan's order is the best of any episode.
      required:
      - episodes
      - gap
      - policy_complexity
      - curve
      properties:
        episodes:
          type: integer
          format: int32
          description: Fewer than were asked for if the time ran out.
          minimum: 0
        gap:
          type: number
          format: double
          description: The complexity less the lower bound, which is from the exact solver.
        policy_complexity:
          type: number
          format: double
          description: Of the order that the trained network picks by itself.
        curve:
          type: array
          items:
            $ref: '#/components/schemas/LearningPoint'
          description: Its costs leave out the integrated classes.
    LearningPoint:
      type: object
      description: A point on the learning curve.
      required:
      - episode
      - cost
      - best
      - policy
      - epsilon
      - loss
      properties:
        episode:
          type: integer
          format: int32
          description: How many episodes have been played.
          minimum: 0
        cost:
          type: number
          format: double
          description: The mean cost of the episodes since the last point.
        best:
          type: number
          format: double
          description: The lowest cost so far.
        policy:
          type: number
          format: double
          description: The cost of the order that the network chooses when it does not explore.
        epsilon:
          type: number
          format: double
          description: The chance that a class is chosen at random.
        loss:
          type: number
          format: double
          description: The mean squared error of the network's values since the last point.
    Limit:
      type: integer
      format: int32
      description: How many items a page has at most.
      default: 100
      maximum: 1000
      minimum: 1
    List_Case:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/CaseContent'
            - type: object
              required:
              - id
              - cluster
              - score
              - revision
              - uploaded_at
              properties:
                id:
                  type: string
                cluster:
                  oneOf:
                  - $ref: '#/components/schemas/ClusterId'
                    description: Null only for a deleted version in a history.
                  - type: 'null'
                score:
                  type:
                  - number
                  - 'null'
                  format: float
                  description: How alike the case and its cluster were when it was placed, from 0 to 1.
                revision:
                  type: integer
                  format: int32
                  description: Counts the case's versions from 1.
                  minimum: 0
                uploaded_at:
                  type: string
                  format: date-time
                  description: When this version arrived.
                deleted_at:
                  type:
                  - string
                  - 'null'
                  format: date-time
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_Cluster:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - id
            - name
            - named
            - size
            - keywords
            - typical_cases
            - modules
            - first_at
            - last_at
            properties:
              id:
                $ref: '#/components/schemas/ClusterId'
              name:
                type: string
                description: The one that it was given, or else its most distinctive words, which change as it does.
              named:
                type: boolean
                description: Whether a person gave the name.
              size:
                type: integer
                format: int32
                minimum: 0
              keywords:
                type: array
                items:
                  type: string
              typical_cases:
                type: array
                items:
                  $ref: '#/components/schemas/TypicalCase'
                description: The cases nearest to its centre.
              modules:
                type: array
                items:
                  $ref: '#/components/schemas/ModuleCount'
                description: The ten modules that most of its cases are filed under.
              first_at:
                type:
                - string
                - 'null'
                format: date-time
                description: The earliest `created_at` of its cases.
              last_at:
                type:
                - string
                - 'null'
                format: date-time
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_Decision:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - id
            - action
            - keep
            - remove
            - at
            - undone
            properties:
              id:
                $ref: '#/components/schemas/DecisionId'
              action:
                $ref: '#/components/schemas/DecisionAction'
              keep:
                type: string
              remove:
                type: array
                items:
                  type: string
              at:
                type: string
                format: date-time
              undone:
                type: boolean
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_DuplicateGroup:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - keep
            - title
            - module
            - cluster
            - score
            - confirmed
            - removals
            - remove
            properties:
              keep:
                type: string
                description: The id of the case to keep. The title, module and cluster are its own.
              title:
                type: string
              module:
                type: string
              cluster:
                $ref: '#/components/schemas/ClusterId'
              score:
                type:
                - number
                - 'null'
                format: float
                description: The lowest of the others' scores.
              confirmed:
                type: boolean
                description: Whether a person has confirmed all the others.
              removals:
                type: integer
                format: int64
                description: How many others there are.
              remove:
                type: array
                items:
                  $ref: '#/components/schemas/GroupMember'
                description: The first 100 of them.
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_GroupMember:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            type: object
            description: A duplicate of its group's keeper.
            required:
            - id
            - title
            - module
            - cluster
            - verdict
            - score
            - caution
            - confirmed
            properties:
              id:
                type: string
              title:
                type: string
              module:
                type: string
              cluster:
                $ref: '#/components/schemas/ClusterId'
              verdict:
                oneOf:
                - $ref: '#/components/schemas/Verdict'
                  description: Null, like the score, where only a person calls it a duplicate.
                - type: 'null'
              score:
                type:
                - number
                - 'null'
                format: float
              caution:
                oneOf:
                - $ref: '#/components/schemas/Caution'
                - type: 'null'
              confirmed:
                type: boolean
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_Key:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - id
            - project
            - access
            - created_at
            properties:
              id:
                type: integer
                format: int64
              project:
                type: string
              access:
                $ref: '#/components/schemas/Access'
              created_at:
                type: string
                format: date-time
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_Project:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/Settings'
            - type: object
              required:
              - name
              - cases
              - clusters
              - created_at
              - updated_at
              properties:
                name:
                  type: string
                cases:
                  type: integer
                  format: int32
                  minimum: 0
                clusters:
                  type: integer
                  format: int32
                  minimum: 0
                created_at:
                  type: string
                  format: date-time
                updated_at:
                  type: string
                  format: date-time
                  description: When it was last written to.
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_ReviewModel:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            allOf:
            - $ref: '#/components/schemas/TrainingPlan'
            - type: object
              required:
              - name
              - version
              - trained_at
              properties:
                name:
                  type: string
                version:
                  type: integer
                  format: int64
                  description: Changes when the model is trained again.
                trained_at:
                  type: string
                  format: date-time
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    List_VariantFamily:
      type: object
      required:
      - items
      - next
      properties:
        items:
          type: array
          items:
            type: object
            required:
            - before
            - after
            - cases
            properties:
              before:
                type: string
                description: What the titles have before the slot in which they differ.
              after:
                type: string
              cases:
                type: array
                items:
                  $ref: '#/components/schemas/Variant'
        next:
          type:
          - string
          - 'null'
          description: |-
            Pass it as `cursor` to get the next page. Null on the last. A filtered page may be short
            or empty and still have one.
    Match:
      allOf:
      - $ref: '#/components/schemas/Finding'
      - type: object
        required:
        - id
        - title
        - module
        - cluster
        properties:
          id:
            type: string
          title:
            type: string
          module:
            type: string
          cluster:
            $ref: '#/components/schemas/ClusterId'
      description: A stored case, compared as `b` with the draft as `a`.
    Matches:
      type: object
      required:
      - matches
      properties:
        matches:
          type: array
          items:
            $ref: '#/components/schemas/Match'
          description: 'At most ten: duplicates first, surest first, and then the nearest others.'
    McNemar:
      type: object
      description: On the samples that just one of two models gets wholly right.
      required:
      - only_a
      - only_b
      - p_value
      - chi_squared
      - corrected
      properties:
        only_a:
          type: integer
          format: int64
          minimum: 0
        only_b:
          type: integer
          format: int64
          minimum: 0
        p_value:
          type: number
          format: double
          description: Exact and two-sided.
        chi_squared:
          oneOf:
          - $ref: '#/components/schemas/ChiSquaredTest'
            description: The approximation, which needs a disagreement.
          - type: 'null'
        corrected:
          oneOf:
          - $ref: '#/components/schemas/ChiSquaredTest'
            description: With the continuity correction.
          - type: 'null'
    Measure:
      type: string
      description: One figure to compare by.
      enum:
      - hamming_loss
      - zero_one_loss
      - micro_f1
      - macro_precision
      - macro_recall
      - macro_f1
      - weighted_f1
    Metrics:
      allOf:
      - oneOf:
        - $ref: '#/components/schemas/ChanceAgreement'
          description: For classes.
        - type: 'null'
      - type: object
        required:
        - samples
        - hamming_loss
        - zero_one_loss
        - accuracy
        - micro
        - macro
        - weighted
        - labels
        properties:
          samples:
            type: integer
            minimum: 0
          hamming_loss:
            type: number
            format: double
          zero_one_loss:
            type: number
            format: double
            description: The share of samples with any label wrong.
          accuracy:
            type: number
            format: double
          micro:
            $ref: '#/components/schemas/Rates'
          macro:
            $ref: '#/components/schemas/Rates'
          weighted:
            $ref: '#/components/schemas/Rates'
          sample_mean:
            oneOf:
            - $ref: '#/components/schemas/Rates'
              description: 'For multi-label: the mean over samples.'
            - type: 'null'
          balanced_accuracy:
            type:
            - number
            - 'null'
            format: double
            description: 'For classes: the mean recall of those that occur.'
          labels:
            type: array
            items:
              $ref: '#/components/schemas/LabelMetrics'
    ModelComparison:
      type: object
      required:
      - measure
      - models
      - pairs
      - friedman
      - notes
      properties:
        measure:
          $ref: '#/components/schemas/Measure'
        models:
          type: array
          items:
            $ref: '#/components/schemas/Standing'
          description: Best first.
        pairs:
          type: array
          items:
            $ref: '#/components/schemas/ModelPair'
        friedman:
          oneOf:
          - $ref: '#/components/schemas/ChiSquaredTest'
            description: Over the groups, for three models or more.
          - type: 'null'
        notes:
          type: array
          items:
            type: string
          uniqueItems: true
    ModelComparisonRequest:
      type: object
      required:
      - models
      properties:
        models:
          type: array
          items:
            $ref: '#/components/schemas/Contestant'
        truth:
          type:
          - array
          - 'null'
          items: {}
          description: As for one model. It is left out if the models have `values`.
        labels:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/LabelName'
        groups:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/LabelName'
        zero_division:
          $ref: '#/components/schemas/ZeroDivision'
        measure:
          $ref: '#/components/schemas/Measure'
          description: What to rank and test by. For a loss, lower is better.
        correction:
          $ref: '#/components/schemas/Correction'
      additionalProperties: false
    ModelPair:
      type: object
      description: '`a` ranks before `b`. Each `adjusted` p-value allows for the number of pairs.'
      required:
      - a
      - b
      - wilcoxon
      - wilcoxon_adjusted
      - mcnemar
      - mcnemar_adjusted
      properties:
        a:
          type: string
        b:
          type: string
        wilcoxon:
          oneOf:
          - $ref: '#/components/schemas/SignedRanks'
            description: With groups.
          - type: 'null'
        wilcoxon_adjusted:
          type:
          - number
          - 'null'
          format: double
        mcnemar:
          oneOf:
          - $ref: '#/components/schemas/McNemar'
            description: With predictions.
          - type: 'null'
        mcnemar_adjusted:
          type:
          - number
          - 'null'
          format: double
    ModuleCount:
      type: object
      required:
      - name
      - cases
      properties:
        name:
          type: string
        cases:
          type: integer
          format: int32
          minimum: 0
    NewCase:
      type: object
      description: |-
        Every field is optional, as long as the case has some text. An absent or null field keeps its
        stored value, and an empty one clears it. Other fields are kept under `extra`.
      properties:
        id:
          oneOf:
          - $ref: '#/components/schemas/TextOrNumber'
            description: At most 512 bytes. Without one, the case gets an id made from its content.
          - type: 'null'
        title:
          type:
          - string
          - 'null'
        precondition:
          type:
          - string
          - 'null'
        steps:
          oneOf:
          - $ref: '#/components/schemas/Steps'
          - type: 'null'
        expected:
          oneOf:
          - $ref: '#/components/schemas/Texts'
          - type: 'null'
        module:
          type:
          - string
          - 'null'
        created_at:
          oneOf:
          - $ref: '#/components/schemas/TextOrNumber'
            description: RFC 3339, a date and time with the year first, or Unix seconds or milliseconds.
          - type: 'null'
        updated_at:
          oneOf:
          - $ref: '#/components/schemas/TextOrNumber'
            description: A write older than the stored version or deletion is ignored.
          - type: 'null'
      examples:
      - id: TC-1
        title: 相机冷启动时间
        steps:
        - 点击相机图标
        expected:
        - 1.5秒内显示取景画面
    NewDecision:
      type: object
      description: A decision about a pair or a group.
      required:
      - action
      - keep
      properties:
        action:
          $ref: '#/components/schemas/DecisionAction'
        keep:
          type: string
          description: A case's id.
        remove:
          type:
          - array
          - 'null'
          items:
            type: string
          description: The other cases' ids. Without them, all that are in the group of `keep` now.
        list:
          $ref: '#/components/schemas/ReviewList'
          description: The list that has that group.
      additionalProperties: false
    NewDecisions:
      type: object
      required:
      - decisions
      properties:
        decisions:
          type: array
          items:
            $ref: '#/components/schemas/NewDecision'
      additionalProperties: false
    NewKey:
      allOf:
      - $ref: '#/components/schemas/Key'
      - type: object
        required:
        - key
        properties:
          key:
            type: string
            description: Shown only this once.
    Objective:
      type: object
      description: The defaults are the paper's. With both gammas and the margin at 0, the first loss is cross-entropy.
      properties:
        gamma_positive:
          type: number
          format: float
          description: How much less an easy positive counts.
          default: 1.0
        gamma_negative:
          type: number
          format: float
          default: 4.0
        margin:
          type: number
          format: float
          description: A negative that scores under this counts for nothing.
          default: 0.05000000074505806
        adversarial:
          type: number
          format: float
          description: The weight of the adversarial loss. 0 turns it off.
          default: 1.0
        epsilon:
          type: number
          format: float
          description: The length of the perturbation.
          default: 1.0
        steps:
          type: integer
          format: int32
          description: The steps of the search for the worst one.
          default: 1
          minimum: 0
      additionalProperties: false
    OrderConstraints:
      type: object
      description: The rules under which an answer holds.
      required:
      - unbreakable
      - weights
      - dynamic
      - integrated
      properties:
        unbreakable:
          type: array
          items:
            $ref: '#/components/schemas/DependencyKind'
        weights:
          $ref: '#/components/schemas/CouplingWeights'
        dynamic:
          type: boolean
        integrated:
          type: array
          items:
            type: string
    OrderMethod:
      type: string
      enum:
      - exact
      - dqn
    OrderPlan:
      allOf:
      - $ref: '#/components/schemas/OrderScore'
      - type: object
        required:
        - optimal
        - lower_bound
        - method
        - constraints
        properties:
          optimal:
            type: boolean
            description: Whether it is proven that no order is cheaper.
          lower_bound:
            type: number
            format: double
            description: No order costs less.
          method:
            $ref: '#/components/schemas/OrderMethod'
          constraints:
            $ref: '#/components/schemas/OrderConstraints'
          learning:
            oneOf:
            - $ref: '#/components/schemas/Learning'
            - type: 'null'
    OrderRequest:
      type: object
      properties:
        classes:
          type: array
          items:
            type: string
          description: With matrices alone they may be left out, and are then `0`, `1` and so on.
          default: []
        dependencies:
          type: array
          items:
            $ref: '#/components/schemas/Dependency'
          default: []
        attribute_coupling:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: integer
              format: int32
              minimum: 0
          description: 'Row i, column j: how many attributes of class j class i uses. Its dependencies are added to `dependencies`.'
          default: null
        method_coupling:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: integer
              format: int32
              minimum: 0
          description: The same for methods.
          default: null
        unbreakable:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/DependencyKind'
          description: 'The kinds that may not be stubbed: by default inheritance, composition and aggregation.'
          default: null
        weights:
          $ref: '#/components/schemas/CouplingWeights'
          default:
            attributes: 0.5
            methods: 0.5
        dynamic:
          type: boolean
          description: Whether a class that associates with or aggregates another also depends on that one's descendants.
          default: false
        order:
          type:
          - array
          - 'null'
          items:
            type: string
          description: To score.
          default: null
        orders:
          type:
          - array
          - 'null'
          items:
            type: array
            items:
              type: string
          description: To score several at once.
          default: null
        integrated:
          type: array
          items:
            type: string
          description: Classes that are integrated already, in their order. They stay at the front.
          default: []
        method:
          $ref: '#/components/schemas/OrderMethod'
          default: exact
        time_limit_ms:
          type:
          - integer
          - 'null'
          format: int32
          description: By default 10,000, and 600,000 for `dqn`.
          default: null
          maximum: 3600000
          minimum: 1
        seed:
          type: integer
          format: int64
          default: 0
          minimum: 0
        episodes:
          type:
          - integer
          - 'null'
          format: int32
          description: 'For `dqn`: 3000 by default.'
          default: null
          minimum: 0
      additionalProperties: false
    OrderScore:
      type: object
      required:
      - complexity
      - attributes
      - methods
      - specific_stubs
      - generic_stubs
      - order
      - stubs
      - violations
      properties:
        complexity:
          type: number
          format: double
          description: The sum of the stubs' costs.
        attributes:
          type: integer
          format: int64
          description: How many attributes the stubs simulate.
          minimum: 0
        methods:
          type: integer
          format: int64
          minimum: 0
        specific_stubs:
          type: integer
          description: The pairs of a class and one that is stubbed for it.
          minimum: 0
        generic_stubs:
          type: integer
          description: The classes that are stubbed.
          minimum: 0
        order:
          type: array
          items:
            type: string
        stubs:
          type: array
          items:
            $ref: '#/components/schemas/Stub'
          description: In the order in which they are needed.
        violations:
          type: array
          items:
            $ref: '#/components/schemas/Stub'
          description: Those of the stubs that are of an unbreakable kind.
    OrderScores:
      oneOf:
      - allOf:
        - $ref: '#/components/schemas/OrderScore'
        - type: object
          required:
          - constraints
          properties:
            constraints:
              $ref: '#/components/schemas/OrderConstraints'
      - type: object
        description: For `orders`.
        required:
        - results
        - constraints
        properties:
          results:
            type: array
            items:
              $ref: '#/components/schemas/OrderScore'
          constraints:
            $ref: '#/components/schemas/OrderConstraints'
    PartOfSpeech:
      type: string
      enum:
      - noun
      - verb
      - other
    Period:
      type: string
      enum:
      - day
      - week
      - month
    Problem:
      type: object
      required:
      - type
      - title
      - status
      - code
      - detail
      properties:
        type:
          type: string
          description: Always `about:blank`.
        title:
          type: string
        status:
          type: integer
          format: int32
          minimum: 0
        code:
          type: string
          description: Stable, for programs.
        detail:
          type: string
          description: What is wrong and what to do, for people.
    Project:
      allOf:
      - $ref: '#/components/schemas/Settings'
      - type: object
        required:
        - name
        - cases
        - clusters
        - created_at
        - updated_at
        properties:
          name:
            type: string
          cases:
            type: integer
            format: int32
            minimum: 0
          clusters:
            type: integer
            format: int32
            minimum: 0
          created_at:
            type: string
            format: date-time
          updated_at:
            type: string
            format: date-time
            description: When it was last written to.
    Ranking:
      type: object
      required:
      - roc_auc
      - average_precision
      properties:
        roc_auc:
          $ref: '#/components/schemas/RankingMeans'
          description: Each label against the rest.
        average_precision:
          $ref: '#/components/schemas/RankingMeans'
        roc_auc_by_pairs:
          oneOf:
          - $ref: '#/components/schemas/RankingMeans'
            description: Each class against each other, for 3 to 100 classes.
          - type: 'null'
        within_samples:
          oneOf:
          - $ref: '#/components/schemas/WithinSamples'
            description: 'For multi-label: how each sample ranks its own labels.'
          - type: 'null'
    RankingMeans:
      type: object
      description: Over the labels for which it is defined.
      required:
      - micro
      - macro
      - weighted
      properties:
        micro:
          type:
          - number
          - 'null'
          format: double
        macro:
          type:
          - number
          - 'null'
          format: double
        weighted:
          type:
          - number
          - 'null'
          format: double
    Rates:
      type: object
      description: NaN is written as null.
      required:
      - precision
      - recall
      - f1
      - jaccard
      properties:
        precision:
          type:
          - number
          - 'null'
          format: double
        recall:
          type:
          - number
          - 'null'
          format: double
        f1:
          type:
          - number
          - 'null'
          format: double
        jaccard:
          type:
          - number
          - 'null'
          format: double
    RegroupAdvice:
      type: string
      description: Why regrouping would help.
      enum:
      - settings_changed
      - placed_one_by_one
    RegroupReport:
      type: object
      required:
      - dry_run
      - moved
      - clusters_before
      - clusters
      - flows
      properties:
        dry_run:
          type: boolean
        moved:
          type: integer
          description: How many cases changed cluster.
          minimum: 0
        clusters_before:
          type: integer
          minimum: 0
        clusters:
          type: integer
          minimum: 0
        flows:
          type: array
          items:
            $ref: '#/components/schemas/Flow'
          description: 'How many cases went from which cluster to which: the 1000 largest.'
    Rejection:
      type: object
      required:
      - code
      - detail
      - position
      - line
      properties:
        code:
          type: string
        detail:
          type: string
        position:
          type: integer
          description: Which input it is, from 1.
          minimum: 0
        line:
          type: integer
          description: In a table it is the row.
          minimum: 0
        part:
          type:
          - string
          - 'null'
          description: The sheet or the member of a ZIP.
    Renaming:
      type: object
      required:
      - name
      properties:
        name:
          type:
          - string
          - 'null'
          description: Null brings back the automatic name.
      additionalProperties: false
    ReviewComment:
      oneOf:
      - type: string
      - type: object
        required:
        - text
        properties:
          text:
            type: string
          project:
            type:
            - string
            - 'null'
          reviewer:
            type:
            - string
            - 'null'
    ReviewList:
      type: string
      enum:
      - safe
      - needs_a_look
    ReviewModel:
      allOf:
      - $ref: '#/components/schemas/TrainingPlan'
      - type: object
        required:
        - name
        - version
        - trained_at
        properties:
          name:
            type: string
          version:
            type: integer
            format: int64
            description: Changes when the model is trained again.
          trained_at:
            type: string
            format: date-time
    Sample:
      type: object
      required:
      - text
      properties:
        text:
          type: string
          example: 1. 长按WiFi图标1.5秒
      additionalProperties: false
    Scores:
      type: object
      required:
      - precision
      - recall
      - f1
      properties:
        precision:
          type: number
          format: double
        recall:
          type: number
          format: double
        f1:
          type: number
          format: double
    Settings:
      allOf:
      - $ref: '#/components/schemas/ClusterSettings'
        default:
          algorithm: time-graph
          threshold: null
          k: null
          window_seconds: 600
          terms: []
          stop_words: []
      - type: object
        properties:
          timezone:
            type: string
            description: The zone of incoming times that have none, such as `Asia/Shanghai`.
            default: UTC
    SharedWord:
      type: object
      required:
      - word
      - cases
      - share
      properties:
        word:
          type: string
        cases:
          type: integer
          format: int32
          description: How many of the cluster's other cases have it.
          minimum: 0
        share:
          type: number
          format: float
          description: Its share of the likeness between the case and them.
    SignedRanks:
      type: object
      required:
      - p_value
      - statistic
      - method
      - effect_size
      - pairs
      - notes
      properties:
        p_value:
          type: number
          format: double
        statistic:
          type: number
          format: double
          description: The sum of the positive ranks, or if two-sided the smaller of the two sums.
        method:
          $ref: '#/components/schemas/WilcoxonMethod'
        effect_size:
          type: number
          format: double
          description: The rank-biserial correlation, from -1 to 1. It is positive where `a` is greater.
        pairs:
          type: integer
          description: The pairs that differ.
          minimum: 0
        notes:
          type: array
          items:
            type: string
    SkippedRow:
      type: object
      required:
      - line
      - reason
      properties:
        line:
          type: integer
          description: The row, the line or a mind map's topic, from 1.
          minimum: 0
        reason:
          type: string
    Slice:
      allOf:
      - $ref: '#/components/schemas/Metrics'
      - type: object
        required:
        - group
        properties:
          group:
            $ref: '#/components/schemas/LabelName'
    SomeCases:
      type: object
      required:
      - cases
      properties:
        cases:
          type: array
          items:
            type: string
          description: Their ids.
      additionalProperties: false
    SomeClusters:
      type: object
      required:
      - clusters
      properties:
        clusters:
          type: array
          items:
            $ref: '#/components/schemas/ClusterId'
      additionalProperties: false
    SplitRequest:
      type: object
      properties:
        groups:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/LabelName'
          description: Each sample's group. Its class will do, for stratified folds.
        samples:
          type:
          - integer
          - 'null'
          description: How many there are, if they are one group.
          minimum: 0
        folds:
          type:
          - integer
          - 'null'
          description: 5 by default.
          minimum: 0
        seed:
          type: integer
          format: int64
          minimum: 0
      additionalProperties: false
    Spread:
      type: object
      description: Of some values, such as one measure in each group.
      required:
      - mean
      - deviation
      - min
      - max
      properties:
        mean:
          type: number
          format: double
        deviation:
          type:
          - number
          - 'null'
          format: double
          description: The sample's standard deviation, which needs two values.
        min:
          type: number
          format: double
        max:
          type: number
          format: double
    Standing:
      type: object
      required:
      - name
      - rank
      - overall
      - over_groups
      - values
      properties:
        name:
          type: string
        rank:
          type: number
          format: double
          description: 1 for the best, as the mean over the groups if there are any.
        overall:
          type: object
          description: On all the samples.
          additionalProperties:
            type: number
            format: double
          propertyNames:
            type: string
            description: One figure to compare by.
            enum:
            - hamming_loss
            - zero_one_loss
            - micro_f1
            - macro_precision
            - macro_recall
            - macro_f1
            - weighted_f1
        over_groups:
          oneOf:
          - $ref: '#/components/schemas/Spread'
            description: Of the measure.
          - type: 'null'
        values:
          type: array
          items:
            type: number
            format: double
          description: The measure in each group, in the order of the groups' names.
    Step:
      oneOf:
      - type: string
      - type: object
        required:
        - action
        properties:
          action:
            type: string
          expected:
            type:
            - string
            - 'null'
    Steps:
      oneOf:
      - type: string
      - type: array
        items:
          $ref: '#/components/schemas/Step'
    Stub:
      type: object
      description: '`to` is stubbed for `from`.'
      required:
      - from
      - to
      - kind
      - attributes
      - methods
      - dynamic
      - cost
      - needed_at
      - retired_at
      properties:
        from:
          type: string
        to:
          type: string
        kind:
          $ref: '#/components/schemas/DependencyKind'
        attributes:
          type: integer
          format: int32
          minimum: 0
        methods:
          type: integer
          format: int32
          minimum: 0
        dynamic:
          type: boolean
          description: Whether the dependency was derived.
        cost:
          type: number
          format: double
        needed_at:
          type: integer
          description: The step that integrates `from`, counting from 1.
          minimum: 0
        retired_at:
          type: integer
          description: The step that integrates `to`.
          minimum: 0
    Summary:
      type: object
      required:
      - cases
      - clusters
      - duplicates
      - growth
      properties:
        cases:
          type: integer
          format: int32
          minimum: 0
        clusters:
          type: integer
          format: int32
          minimum: 0
        duplicates:
          $ref: '#/components/schemas/DuplicateCounts'
        regroup_advice:
          oneOf:
          - $ref: '#/components/schemas/RegroupAdvice'
            description: Why `POST …/regroup` would help, if it would.
          - type: 'null'
        growth:
          type: array
          items:
            $ref: '#/components/schemas/Growth'
          description: By the cases' `created_at`, oldest first. Periods without cases are left out.
    TextField:
      type: string
      description: One of the four fields of a case's text.
      enum:
      - title
      - precondition
      - steps
      - expected
    TextOrNumber:
      oneOf:
      - type: string
      - type: number
        format: double
    TextSpan:
      type: object
      description: A stretch of a case's text as it was written.
      required:
      - field
      - index
      - start
      - end
      - text
      properties:
        field:
          $ref: '#/components/schemas/TextField'
        index:
          type: integer
          description: Which step or expected result, from 0. It is 0 in the title and the precondition.
          minimum: 0
        start:
          type: integer
          description: In characters (Unicode code points), from 0.
          minimum: 0
        end:
          type: integer
          description: Just after the last character.
          minimum: 0
        text:
          type: string
    Texts:
      oneOf:
      - type: string
      - type: array
        items:
          type: string
    Threshold:
      oneOf:
      - type: number
        format: double
      - type: array
        items:
          type: number
          format: double
      description: A score at the threshold is positive.
    Token:
      type: object
      required:
      - text
      - folded
      - kind
      - part_of_speech
      properties:
        text:
          type: string
          description: As written.
        folded:
          type: string
          description: As clustering sees it.
        kind:
          $ref: '#/components/schemas/TokenKind'
        part_of_speech:
          $ref: '#/components/schemas/PartOfSpeech'
    TokenKind:
      type: string
      enum:
      - word
      - term
      - stop_word
      - number
      - symbol
    Tokens:
      type: object
      required:
      - tokens
      properties:
        tokens:
          type: array
          items:
            $ref: '#/components/schemas/Token'
    TrainingPlan:
      type: object
      description: How a model is trained.
      required:
      - encoder
      - objective
      - seed
      - labels
      - examples
      properties:
        encoder:
          type:
          - string
          - 'null'
          description: Null for the n-gram encoder.
        objective:
          $ref: '#/components/schemas/Objective'
        bert:
          oneOf:
          - $ref: '#/components/schemas/BertSettings'
          - type: 'null'
        seed:
          type: integer
          format: int64
          minimum: 0
        labels:
          type: array
          items:
            type: string
        examples:
          type: integer
          minimum: 0
    TrainingRequest:
      type: object
      required:
      - examples
      properties:
        examples:
          type: array
          items:
            $ref: '#/components/schemas/LabelledComment'
        encoder:
          type:
          - string
          - 'null'
          description: A BERT that the operator allows. Without it, the fast n-gram encoder.
        objective:
          $ref: '#/components/schemas/Objective'
        bert:
          oneOf:
          - $ref: '#/components/schemas/BertSettings'
          - type: 'null'
        seed:
          type: integer
          format: int64
          minimum: 0
        folds:
          type:
          - integer
          - 'null'
          description: For cross-validation, unless the examples have a `fold`. 5 by default.
          minimum: 0
      additionalProperties: false
    TypicalCase:
      type: object
      required:
      - id
      - title
      properties:
        id:
          type: string
        title:
          type: string
    UploadReport:
      type: object
      required:
      - created
      - updated
      - unchanged
      - rejected
      - deleted
      - stale
      - new_clusters
      - new_project
      - dry_run
      - unknown_fields
      - results
      properties:
        created:
          type: integer
          minimum: 0
        updated:
          type: integer
          minimum: 0
        unchanged:
          type: integer
          minimum: 0
        rejected:
          type: integer
          minimum: 0
        deleted:
          type: integer
          description: By a delete event in an import, or by `prune`.
          minimum: 0
        stale:
          type: integer
          description: How many of the unchanged were ignored for being older than what is stored.
          minimum: 0
        new_clusters:
          type: integer
          minimum: 0
        new_project:
          type: boolean
          description: Whether this upload created the project. If that is a surprise, check the project's name.
        dry_run:
          type: boolean
        regroup_advice:
          oneOf:
          - $ref: '#/components/schemas/RegroupAdvice'
            description: Why `POST …/regroup` would help, if it would.
          - type: 'null'
        unknown_fields:
          type: array
          items:
            type: string
          description: Fields that testsift does not know, and keeps under each case's `extra`.
          uniqueItems: true
        pruned:
          type:
          - array
          - 'null'
          items:
            type: string
          description: The ids that `prune` deleted.
        parts:
          type: array
          items:
            $ref: '#/components/schemas/ImportPart'
          description: An imported file's sheets and tables, read or skipped.
        results:
          type: array
          items:
            $ref: '#/components/schemas/UploadResult'
          description: One for each input, in order.
    UploadResult:
      type: object
      required:
      - id
      - status
      - cluster
      - score
      - new_cluster
      - duplicates
      - more_duplicates
      properties:
        id:
          type:
          - string
          - 'null'
        status:
          $ref: '#/components/schemas/UploadStatus'
        cluster:
          oneOf:
          - $ref: '#/components/schemas/ClusterId'
            description: Null for a rejected input, and for a deleted case.
          - type: 'null'
        score:
          type:
          - number
          - 'null'
          format: float
          description: How alike the case and its cluster were when it was placed, from 0 to 1.
        new_cluster:
          type: boolean
          description: Whether this upload made the cluster.
        duplicates:
          type: array
          items:
            $ref: '#/components/schemas/Duplicate'
          description: Up to five cases that it duplicates, stored or in this upload, surest first.
        more_duplicates:
          type: integer
          description: How many more it duplicates.
          minimum: 0
        stale:
          type: boolean
          description: Its `updated_at` is older than the stored version or deletion, so it was ignored.
        error:
          oneOf:
          - $ref: '#/components/schemas/Rejection'
          - type: 'null'
    UploadStatus:
      type: string
      enum:
      - created
      - updated
      - unchanged
      - rejected
      - deleted
    Variant:
      type: object
      required:
      - id
      - title
      - module
      - cluster
      - value
      properties:
        id:
          type: string
        title:
          type: string
        module:
          type: string
        cluster:
          oneOf:
          - $ref: '#/components/schemas/ClusterId'
          - type: 'null'
        value:
          type: string
          description: What its title has in the slot. Where that is the same, the cases differ elsewhere.
    VariantFamily:
      type: object
      required:
      - before
      - after
      - cases
      properties:
        before:
          type: string
          description: What the titles have before the slot in which they differ.
        after:
          type: string
        cases:
          type: array
          items:
            $ref: '#/components/schemas/Variant'
    Verdict:
      type: string
      enum:
      - exact
      - duplicate
      - variant
      - distinct
    WilcoxonMethod:
      type: string
      enum:
      - exact
      - asymptotic
    WilcoxonRequest:
      type: object
      required:
      - a
      - b
      properties:
        a:
          type: array
          items:
            type: number
            format: double
        b:
          type: array
          items:
            type: number
            format: double
        alternative:
          $ref: '#/components/schemas/Alternative'
        zero_method:
          $ref: '#/components/schemas/ZeroMethod'
        method:
          oneOf:
          - $ref: '#/components/schemas/WilcoxonMethod'
            description: By default `exact` up to 500 pairs.
          - type: 'null'
        correction:
          type: boolean
          description: The continuity correction, for `asymptotic`.
      additionalProperties: false
    WithinSamples:
      type: object
      required:
      - average_precision
      - ranking_loss
      - coverage_error
      properties:
        average_precision:
          type: number
          format: double
        ranking_loss:
          type: number
          format: double
        coverage_error:
          type: number
          format: double
    ZeroDivision:
      $ref: '#/components/schemas/LabelName'
      description: What a ratio of 0 to 0 counts as. `nan` makes it null, and leaves it out of the means.
    ZeroMethod:
      type: string
      enum:
      - wilcox
      - pratt
      - zsplit
  securitySchemes:
    key:
      type: http
      scheme: bearer
security:
- {}
- key: []

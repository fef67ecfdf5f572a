-- Every table of a project has the project's id first in its key, so that it can be sharded by
-- project. There are no foreign keys: they would triple the cost of a bulk write, and all of a
-- project's rows are written under the lock on its row in `projects`.

CREATE TABLE projects (
    -- Never reused, so no cache or cursor of a deleted project fits its namesake.
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text COLLATE "C" NOT NULL UNIQUE,
    -- JSON.
    settings     text NOT NULL,
    -- The number of the latest change. A sequence would not do: its values commit out of order.
    seq          bigint NOT NULL DEFAULT 0,
    next_case    integer NOT NULL DEFAULT 0,
    next_cluster integer NOT NULL DEFAULT 1,
    cases        integer NOT NULL DEFAULT 0,
    clusters     integer NOT NULL DEFAULT 0,
    -- Counts of the rows in `duplicates`.
    groups       integer NOT NULL DEFAULT 0,
    removable    integer NOT NULL DEFAULT 0,
    confirmed    integer NOT NULL DEFAULT 0,
    needs_a_look integer NOT NULL DEFAULT 0,
    -- What has happened since the last regrouping that another would put right.
    placed_alone     integer NOT NULL DEFAULT 0,
    settings_changed boolean NOT NULL DEFAULT false,
    created_at   timestamptz NOT NULL DEFAULT now(),
    updated_at   timestamptz NOT NULL DEFAULT now()
);

-- The latest version of each case. A deleted case keeps its row.
CREATE TABLE cases (
    project      bigint NOT NULL,
    number       integer NOT NULL,
    revision     integer NOT NULL,
    created_at   timestamptz NOT NULL,
    uploaded_at  timestamptz NOT NULL,
    updated_at   timestamptz,
    deleted_at   timestamptz,
    id           text COLLATE "C" NOT NULL,
    title        text NOT NULL,
    precondition text NOT NULL,
    steps        text[] NOT NULL,
    expected     text[] NOT NULL,
    module       text COLLATE "C" NOT NULL,
    -- JSON kept as text, because jsonb refuses \u0000 and rewrites numbers.
    extra        text NOT NULL,
    PRIMARY KEY (project, number)
);
-- The conditions on this index and the next are always true. They keep the planner from using the
-- index for a lookup by number, which would read the whole project for each case.
CREATE UNIQUE INDEX cases_by_id ON cases (project, id) WHERE id IS NOT NULL;

-- The cluster of each case that is not deleted. It is apart from the text so that an upload's text
-- can be stored while its clusters are still being computed.
CREATE TABLE placements (
    project     bigint NOT NULL,
    number      integer NOT NULL,
    cluster     integer NOT NULL,
    score       real NOT NULL,
    time_factor real NOT NULL,
    basis       text NOT NULL,
    PRIMARY KEY (project, number)
);
CREATE INDEX placements_by_cluster ON placements (project, cluster, number) WHERE cluster IS NOT NULL;

-- With statistics, a project that is newer than them would be planned as empty, however large.
ALTER TABLE cases ALTER project SET STATISTICS 0;
ALTER TABLE placements ALTER project SET STATISTICS 0;

CREATE TABLE old_versions (
    LIKE cases,
    cluster     integer,
    score       real,
    time_factor real,
    basis       text,
    PRIMARY KEY (project, number, revision)
);

-- A digest of each full block of 128 case numbers, for searches and the summary.
CREATE TABLE blocks (
    project  bigint NOT NULL,
    block    integer NOT NULL,
    -- The quarters of an hour in which its cases were created, in order, and how many were in each.
    quarters integer[] NOT NULL,
    cases    integer[] NOT NULL,
    -- A Bloom filter of all the texts and modules that they have had.
    sieve    bytea NOT NULL,
    PRIMARY KEY (project, block)
);
-- A row fits one page, where a search can test a few bits without unpacking anything.
ALTER TABLE blocks ALTER quarters SET STORAGE PLAIN, ALTER cases SET STORAGE PLAIN,
    ALTER sieve SET STORAGE PLAIN, ALTER project SET STATISTICS 0;
-- Only bit strings have the operator. Their binary form is a length of four bytes, and then the bits.
CREATE FUNCTION bytes_or(a bytea, b bytea) RETURNS bytea IMMUTABLE
    RETURN substr(varbit_send(('x' || encode(a, 'hex'))::varbit | ('x' || encode(b, 'hex'))::varbit), 5);

-- A cluster that loses all its cases keeps its row.
CREATE TABLE clusters (
    project  bigint NOT NULL,
    id       integer NOT NULL,
    size     integer NOT NULL,
    first_at timestamptz,
    last_at  timestamptz,
    -- JSON.
    modules  text NOT NULL,
    name     text,
    keywords text[],
    typical  integer[],
    given_name  text,
    -- Always a cluster that is not merged itself.
    merged_into integer,
    PRIMARY KEY (project, id)
) WITH (fillfactor = 70);

-- Two texts, by their hashes, that were judged duplicates. It holds whichever cases have them.
CREATE TABLE links (
    project bigint NOT NULL,
    seq     bigint NOT NULL,
    a       bigint NOT NULL,
    b       bigint NOT NULL,
    score   real NOT NULL,
    PRIMARY KEY (project, seq, a, b)
);

CREATE TABLE decisions (
    project bigint NOT NULL,
    id      integer NOT NULL,
    -- The change that took it or undid it.
    seq     bigint NOT NULL,
    at      timestamptz NOT NULL DEFAULT now(),
    action  text NOT NULL,
    -- The keeper first, and the hashes of the texts that were decided on.
    cases   integer[] NOT NULL,
    texts   bigint[] NOT NULL,
    undone  boolean NOT NULL DEFAULT false,
    PRIMARY KEY (project, id)
);

-- The review lists, which follow from the cases, links and decisions: a row for each case of a
-- group. The keeper's own row sums the group up.
CREATE TABLE duplicates (
    project   bigint NOT NULL,
    list      text COLLATE "C" NOT NULL,
    number    integer NOT NULL,
    keeper    integer NOT NULL,
    score     real,
    caution   text,
    confirmed boolean NOT NULL,
    doubt     real GENERATED ALWAYS AS (CASE number WHEN keeper THEN 1 - coalesce(score, 0) END) STORED,
    PRIMARY KEY (project, list, number)
);
CREATE INDEX duplicates_by_keeper ON duplicates (project, list, keeper, number) WHERE keeper IS NOT NULL;
CREATE INDEX groups_by_doubt ON duplicates (project, list, doubt, keeper, confirmed) WHERE doubt IS NOT NULL;
ALTER TABLE duplicates ALTER project SET STATISTICS 0;

-- The rows of a commit, so that one statement can take them all in binary.
CREATE TYPE new_case AS (
    number integer, created_at timestamptz, uploaded_at timestamptz, updated_at timestamptz,
    id text, title text, precondition text, steps text[], expected text[], module text, extra text,
    cluster integer, score real, time_factor real, basis text
);
CREATE TYPE cluster_state AS (
    id integer, size integer, first_at timestamptz, last_at timestamptz,
    modules text, name text, keywords text[], typical integer[]
);

CREATE TYPE block_digest AS (block integer, quarters integer[], cases integer[], sieve bytea);
CREATE TYPE new_link AS (a bigint, b bigint, score real);
CREATE TYPE duplicate_state AS (
    list text, number integer, keeper integer, score real, caution text, confirmed boolean
);

-- One row for each commit, naming the cases that it wrote. Caches and the feed read it.
CREATE TABLE changes (
    project bigint NOT NULL,
    seq     bigint NOT NULL,
    at      timestamptz NOT NULL DEFAULT now(),
    -- JSON.
    event   text NOT NULL,
    cases   integer[] NOT NULL,
    -- Where each of those cases was left; null for a deleted one.
    clusters integer[] NOT NULL,
    PRIMARY KEY (project, seq)
);

CREATE TABLE jobs (
    id           text PRIMARY KEY DEFAULT gen_random_uuid(),
    position     bigint GENERATED ALWAYS AS IDENTITY,
    -- Jobs of one lane run one at a time, in order.
    lane         text COLLATE "C" NOT NULL,
    -- The key that made it, unless the admin did.
    owner        bigint,
    task         text NOT NULL,
    body         bytea,
    status       text NOT NULL DEFAULT 'queued',
    progress     real NOT NULL DEFAULT 0,
    cancelled    boolean NOT NULL DEFAULT false,
    -- Counts the runs, and tells a runner whose lease has passed to another.
    attempt      integer NOT NULL DEFAULT 0,
    leased_until timestamptz,
    -- The result of a job that is done, or the error of one that failed.
    outcome      text,
    created_at   timestamptz NOT NULL DEFAULT now(),
    finished_at  timestamptz
);
CREATE INDEX jobs_unfinished ON jobs (lane, position) WHERE finished_at IS NULL;
CREATE INDEX jobs_finished ON jobs (finished_at) WHERE finished_at IS NOT NULL;

CREATE TABLE keys (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- SHA-256.
    hash       bytea NOT NULL UNIQUE,
    -- By name, since a key may come before its project. Deleting the project deletes its keys.
    project    text COLLATE "C" NOT NULL,
    access     text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX keys_by_project ON keys (project);

CREATE TABLE models (
    name       text COLLATE "C" PRIMARY KEY,
    version    bigint GENERATED ALWAYS AS IDENTITY,
    -- JSON.
    plan       text NOT NULL,
    weights    bytea NOT NULL,
    trained_at timestamptz NOT NULL DEFAULT now()
);

-- Empty while the default table holds.
CREATE TABLE grade_table (
    is_only boolean PRIMARY KEY DEFAULT true CHECK (is_only),
    -- JSON.
    rules   text NOT NULL
);

-- Not worth the time that compressing takes.
ALTER TABLE jobs ALTER body SET STORAGE EXTERNAL;
ALTER TABLE models ALTER weights SET STORAGE EXTERNAL;
ALTER TABLE changes ALTER cases SET STORAGE EXTERNAL, ALTER clusters SET STORAGE EXTERNAL;

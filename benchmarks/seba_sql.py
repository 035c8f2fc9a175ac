"""S-EBA with its default parameters in DuckDB SQL, from CSV to CSV: the peer of `bench_seba`.

Usage: python -m benchmarks.seba_sql CHECKINS.csv TIES.csv
"""

import sys
import tempfile

import duckdb

# Ids become small integers first; meetings come from an equi-join on five-minute buckets, not a range
# join; and the strongest pairs come from top-N aggregates, not from sorting every pair.
SCORE = """
CREATE TABLE log AS
SELECT student, place, epoch(time)::BIGINT AS t
FROM read_csv($log, header = true, names = ['student', 'time', 'place'],
    types = ['VARCHAR', 'TIMESTAMP', 'VARCHAR']);

CREATE TABLE students AS
SELECT student, (row_number() OVER (ORDER BY student))::INTEGER AS s FROM log GROUP BY student;

CREATE TABLE visits AS
WITH places AS (
    SELECT place, (row_number() OVER (ORDER BY place))::INTEGER AS l FROM log GROUP BY place
)
SELECT s, t, l, (l * 96 + t % 86400 // 900)::INTEGER AS cell
FROM log JOIN students USING (student) JOIN places USING (place)
QUALIFY coalesce(t - lag(t) OVER (PARTITION BY s, l ORDER BY t) > 300, true);

DROP TABLE log;

CREATE TABLE pairs AS
WITH cells AS (
    SELECT cell, exp(sum(n * ln(n)) / sum(n) - ln(sum(n))) AS quiet
    FROM (SELECT cell, count(*) AS n FROM visits GROUP BY cell, s) GROUP BY cell
), earlier AS (
    SELECT s, t, l, t // 300 + step AS bucket FROM visits, (VALUES (0), (1)) AS steps(step)
), meetings AS (
    SELECT least(v.s, e.s)::BIGINT << 32 | greatest(v.s, e.s) AS pair,
        v.t, (v.t - e.t)::SMALLINT AS dt, v.cell
    FROM visits v JOIN earlier e ON v.l = e.l AND v.t // 300 = e.bucket
    WHERE v.t - e.t <= 300 AND (e.t < v.t OR e.t = v.t AND e.s < v.s) AND e.s <> v.s
), weighted AS (
    SELECT pair, cell, exp(-dt / 60) * least(1, coalesce(
        (t - lag(t) OVER (PARTITION BY pair ORDER BY t, dt, cell)) / 86400, 1)) AS w
    FROM meetings
), by_cell AS (
    SELECT pair, cell, sum(w) AS c, count(*) AS f FROM weighted GROUP BY pair, cell
)
SELECT pair, sum(f)::INTEGER AS meetings,
    pow(sum(pow(c, 0.1)) / pow(sum(f)::DOUBLE, 0.1), 1 / 0.9) AS diversity, sum(c * quiet) AS hotspot
FROM by_cell JOIN cells USING (cell) GROUP BY pair;

CREATE TABLE tops AS SELECT max(diversity) AS top_d, max(hotspot) AS top_f FROM pairs;

CREATE VIEW scored AS
SELECT (pair >> 32)::INTEGER AS a, (pair & 4294967295)::INTEGER AS b,
    0.15 * diversity / top_d + 0.85 * hotspot / top_f AS strength, meetings, diversity, hotspot
FROM pairs, tops;

CREATE TABLE floors AS
SELECT s, student, least(own, (SELECT max(strength, 10000)[-1] FROM scored)) AS floor
FROM (
    SELECT s, max(strength, 10)[-1] AS own
    FROM (SELECT a AS s, strength FROM scored UNION ALL SELECT b, strength FROM scored) GROUP BY s
) JOIN students USING (s);

COPY (
    SELECT x.student AS student_a, y.student AS student_b, strength, meetings, diversity, hotspot
    FROM scored JOIN floors x ON a = x.s JOIN floors y ON b = y.s
    WHERE strength >= least(x.floor, y.floor)
    ORDER BY strength DESC
) TO $out
"""


def score(log: str, out: str) -> None:
    with tempfile.TemporaryDirectory() as spill:
        settings = {"temp_directory": spill, "autoinstall_known_extensions": False}
        with duckdb.connect(config=settings) as database:
            for statement in SCORE.split(";"):
                paths = {name: path for name, path in (("log", log), ("out", out)) if f"${name}" in statement}
                database.execute(statement, paths)


if __name__ == "__main__":
    score(*sys.argv[1:])

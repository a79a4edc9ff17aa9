"""Holds the JSON Schema to the parser: the same keys, choices and ranges."""

import json
import os
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "scenarios/experiment.schema.json").read_text(encoding="utf-8"))
DEFINITIONS = {"experiment": SCHEMA, **SCHEMA["definitions"]}
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
IMAGE = str(ROOT / "tests/fuzz/seeds/text.pgm")
STANDING = {"from": [0, 0], "to": [0, 0]}
UNKNOWN = "q" * 30


def experiment(**keys):
    problem = {"map": {"rows": ["....", "....", "...."]}, "queries": "corners"}
    return {"problems": [problem], "algorithms": ["astar"], **keys}


def with_problem(**keys):
    document = experiment()
    document["problems"][0].update(keys)
    return document


def with_ends(**keys):
    return with_problem(queries={"starts": [0, 0], "goals": [1, 1], **keys})


def with_generator(kind):
    return lambda keys: with_problem(map={"generate": kind, "width": 20, "height": 20, **keys})


# For each closed mapping of the schema, ways to put some of its keys into a whole experiment.
PLACES = {
    "experiment": [lambda keys: experiment(**keys)],
    "problem": [lambda keys: with_problem(**keys)],
    "movement": [lambda keys: experiment(movement=keys)],
    "limits": [lambda keys: experiment(limits=keys)],
    "program": [lambda keys: experiment(programs=[{"name": "own", "command": "cat", **keys}])],
    "smoothing": [lambda keys: experiment(smoothing=keys)],
    "published": [lambda keys: experiment(published=keys)],
    "published_column": [lambda keys: experiment(published={"columns": [keys], "rows": [{}]})],
    "published_row": [lambda keys: experiment(published={"columns": [{}], "rows": [keys]})],
    "claim": [lambda keys: experiment(claims=[keys])],
    "generator": [with_generator(kind) for kind in ("random", "maze", "rooms", "warehouse")],
    "image": [lambda keys: with_problem(map={"image": IMAGE, **keys}, queries=STANDING)],
    "query": [lambda keys: with_problem(queries=[keys])],
    "change": [lambda keys: with_problem(queries=[{**STANDING, "changes": keys}])],
    "map_file": [lambda keys: with_problem(map={"file": IMAGE, **keys})],
    "ends_queries": [lambda keys: with_ends(**keys)],
    "ends_array": [lambda keys: with_ends(goals=keys)],
    "drawn_starts": [lambda keys: with_ends(starts={"random": 1, **keys})],
    "random_queries": [lambda keys: with_problem(queries=keys)],
    "bucket_queries": [lambda keys: with_problem(queries=keys)],
    "robot": [lambda keys: with_problem(robot={"falloff": 1, **keys})],
    "letter_layer": [lambda keys: with_problem(layers={"a": keys})],
    "matrix_layer": [lambda keys: with_problem(layers={"a": {"matrix": IMAGE, **keys}})],
    "image_layer": [lambda keys: with_problem(layers={"a": {"image": IMAGE, **keys}})],
    "journey": [lambda keys: with_problem(journey={"changes": "obstacles", **keys})],
    "scripted_change": [lambda keys: with_problem(journey={"script": [keys]})],
}

# Keys that the parser also suggests there, since they lead to another form of the mapping.
OTHER_FORMS = {
    "random_queries": {"per_bucket", "buckets", "from", "to", "starts", "goals"},
    "bucket_queries": {"random", "from", "to", "starts", "goals"},
    "letter_layer": {"image", "matrix"},
}


@pytest.fixture
def complaint(tmp_path):
    """What the parser says against an experiment; empty if it accepts it."""

    def ask(document):
        (tmp_path / "e.yaml").write_text(json.dumps(document))
        command = [os.path.abspath(os.environ["GRIDBENCH"]), "run", "e.yaml", "--dry-run"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode in (0, 2), done.stderr
        return done.stderr if done.returncode else ""

    return ask


def offered(message):
    return set(re.search(r"use one of: (.*)", message).group(1).split(", "))


def alternatives(schema):
    """The schemas of one value, without references and sweeps."""
    if "$ref" in schema:
        return alternatives(DEFINITIONS[schema["$ref"].rsplit("/", 1)[1]])
    if "type" in schema or "enum" in schema:
        return [schema]
    parts = schema.get("anyOf", []) + schema.get("allOf", [])
    return [each for part in parts for each in alternatives(part)]


def values_of(name):
    for key, schema in DEFINITIONS[name]["properties"].items():
        forms = [form for form in alternatives(schema) if form.get("type") != "array"]
        if forms:
            yield key, forms


def place_for(name, key):
    """The first place that knows the key: each generator has its own."""
    own = {"corridor": 1, "loops": 1, "room": 2, "door": 2}
    own.update(dict.fromkeys(["shelf_length", "shelf_depth", "aisle", "margin"], 3))
    return PLACES[name][own.get(key, 0) if name == "generator" else 0]


def is_closed(schema):
    return schema.get("additionalProperties") is False


def test_both_take_a_threshold_on_any_metric_or_statistic(complaint):
    keys = {"prepare_ns": "10%", "time_ns:p99": "off", "race": "9%"}
    document = experiment(thresholds=keys | {"algorithms": {"astar": keys}})
    assert VALIDATOR.is_valid(document) and not complaint(document)
    document = experiment(thresholds={"time_ns:p99": 5})
    assert not VALIDATOR.is_valid(document) and complaint(document)


def test_the_schema_is_valid_and_every_closed_mapping_is_tested():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    closed = {name for name, each in DEFINITIONS.items() if is_closed(each)}
    assert closed == set(PLACES)


@pytest.mark.parametrize("name", PLACES)
def test_both_know_the_same_keys(name, complaint):
    documents = [place({UNKNOWN: 1}) for place in PLACES[name]]
    known = set().union(*(offered(complaint(document)) for document in documents))
    assert known - OTHER_FORMS.get(name, set()) == set(DEFINITIONS[name]["properties"])
    assert not any(VALIDATOR.is_valid(document) for document in documents)


@pytest.mark.parametrize("name", [
    "experiment", "problem", "movement", "generator", "image", "journey"])
def test_both_know_the_same_choices(name, complaint):
    choices = {key: forms[0]["enum"] for key, forms in values_of(name)
               if len(forms) == 1 and "enum" in forms[0] and key != "version"}
    assert choices
    for key, values in choices.items():
        assert offered(complaint(place_for(name, key)({key: UNKNOWN}))) == set(map(str, values))


@pytest.mark.parametrize("name", [
    "experiment", "problem", "movement", "limits", "smoothing", "generator", "image",
    "random_queries", "bucket_queries", "drawn_starts", "robot", "journey"])
def test_both_have_the_same_ranges(name, complaint):
    ranges = [(key, form) for key, forms in values_of(name) for form in forms
              if "minimum" in form and key not in ("min_length", "longest")]  # need a scenario
    assert ranges
    for key, form in ranges:
        place = place_for(name, key)
        step = 1 if form["type"] == "integer" else 0.001
        lowest = place({key: form["minimum"]})
        assert VALIDATOR.is_valid(lowest) and not complaint(lowest), key
        for value in (form["minimum"] - step, form.get("maximum", -2) + step):
            outside = place({key: value})
            assert not VALIDATOR.is_valid(outside), (key, value)
            assert key in complaint(outside), (key, value)


def test_the_names_that_the_schema_suggests_exist(complaint):
    names = {kind: DEFINITIONS[kind + "_name"]["examples"]
             for kind in ("search", "heuristic", "cost_model")}
    documents = {
        "search": experiment(algorithms=[UNKNOWN]),
        "heuristic": experiment(algorithms=[{"name": "astar", "heuristic": UNKNOWN}]),
        "cost_model": experiment(cost_model=UNKNOWN),
    }
    for kind, document in documents.items():
        assert set(names[kind]) <= offered(complaint(document))


@pytest.mark.parametrize("document", [
    {"algorithms": ["astar"]},
    experiment(algorithms=[]),
    experiment(algorithms=[{"weight": 2}]),
    experiment(version=2),
    experiment(terrain={"S": 0}),
    experiment(terrain={"swamp": 2}),
    experiment(limits={"time": "10m"}),
    experiment(limits={"memory": "4G"}),
    experiment(problems=[{"map": {"generate": "open"}}]),
    with_problem(every=2, sample=2),
    with_problem(scen="a.scen"),
    with_problem(queries=[{"from": [0, 0]}]),
    with_problem(robot={"wall_cost": 2}),
])
def test_both_refuse(document, complaint):
    assert complaint(document) and not VALIDATOR.is_valid(document)


class EditorLoader(yaml.SafeLoader):
    """Reads plain words as editors do, by YAML 1.2: `off` is text and 5e4 is a number."""

    bool_values = {"true": True, "false": False, "on": "on", "off": "off", "yes": "yes", "no": "no"}


EditorLoader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^\d+e\d+$"), "123456789")
SHIPPED = sorted([*ROOT.glob("scenarios/*.yaml"), *ROOT.glob("scenarios/papers/*.yaml"),
                  *ROOT.glob("tests/fuzz/seeds/*.yaml")])


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_experiments_fit_the_schema(path):
    VALIDATOR.validate(yaml.load(path.read_text(encoding="utf-8"), EditorLoader))

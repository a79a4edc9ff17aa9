"""What scripts/benchmark compares. Each comparison is one row of ROWS."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path

# Each map, and the N that leaves about 150 of its queries.
SPEED_SET = {
    "brc202d": 16,
    "Aurora": 19,
    "maze512-8-0": 40,
    "random512-10-0": 11,
    "16room_000": 12,
    "Paris_1_512": 12,
}

# Which of a map's queries a row takes: all, every Nth, or every 4Nth.
ALL, SOME, FEW = 0, 1, 4


@dataclass(frozen=True)
class Contender:
    name: str
    # An algorithm as the program names it; for gppc, the entry's folder under --gppc.
    spec: str
    program: str = "gridbench"  # or other, boost, gppc, warthog, warthog_jps
    keys: tuple[str, ...] = ()  # lines of the experiment, such as "movement: {connectivity: 4}"
    flags: tuple[str, ...] = ()  # for `gridbench run`
    weighted: bool = False  # the maps get patches of ground that cost from 1 to 4
    # It prepares once, with the rounds as repetitions, and its preparation is reported.
    prepares: bool = False
    repairs: bool = False  # it prepares, and its repair of one changed cell is timed too


@dataclass(frozen=True)
class Row:
    ours: Contender
    against: Contender
    queries: int = SOME
    per_expansion: bool = False
    without: tuple[str, ...] = ()  # maps that one of the two cannot do


def ours(search: str, options: str = "") -> Contender:
    if not options:
        return Contender(search, search)
    return Contender(f"{search}, {options}", f"{{name: {search}, {options}}}")


def with_4_moves(one: Contender) -> Contender:
    return replace(one, name=f"{one.name}, 4 moves", keys=("movement: {connectivity: 4}",))


def at_any_angle(one: Contender) -> Contender:
    return replace(one, keys=("movement: {any_angle: true}",))


def on_weights(one: Contender) -> Contender:
    return replace(one, name=f"{one.name}, weighted terrain", weighted=True)


def expansion(one: Contender, against: Contender) -> Row:
    return Row(one, against, FEW, per_expansion=True)


def against_other(one: Contender, queries: int = FEW) -> Row:
    return Row(one, replace(one, name=f"other {one.name}", program="other"), queries)


ASTAR = ours("astar")
HEAP = ours("astar", "open_list: binary_heap")
HIGH_G = ours("astar", "tie_break: high_g")
DIJKSTRA = ours("dijkstra")
JPS = ours("jps")
JPS_PLUS = replace(ours("jps_plus"), prepares=True)
TEMPLATE_FILE = Path(__file__).resolve().parent.parent / "scenarios/templates/my_search.c"
TEMPLATE = Contender("the search template", "my_search",
                     keys=(f"plugins: {json.dumps([str(TEMPLATE_FILE)])}",))
WARTHOG_ASTAR = Contender("warthog A*", "astar", "warthog")
WARTHOG_JPS2 = Contender("warthog jps2", "jps2", "warthog_jps")
SUBGOAL = replace(ours("subgoal"), prepares=True)
SUBGOAL_CH = replace(ours("subgoal_ch"), prepares=True, flags=("--prepare-threads=2",))
HUB_LABELS = replace(ours("hub_labels"), prepares=True, flags=("--prepare-threads=2",))
JPSW = replace(ours("jpsw"), prepares=True, repairs=True)
HPA = replace(ours("hpa"), prepares=True, repairs=True)
SGCH = Contender("GPPC 2019-SGCH-JPD", "2019-SGCH-JPD", "gppc", prepares=True)
RAYSCAN = at_any_angle(Contender("GPPC RayScan", "RayScan", "gppc"))

ROWS = {
    # Peers.
    "astar": Row(ASTAR, WARTHOG_ASTAR),
    "binary_heap": Row(HEAP, WARTHOG_ASTAR),
    "boost": Row(ASTAR, Contender("Boost.Graph A*", "boost_astar", "boost"), FEW),
    "dijkstra": Row(DIJKSTRA, Contender("warthog Dijkstra", "dijkstra", "warthog"), FEW),
    "jps": Row(JPS, WARTHOG_JPS2, ALL),
    "unpruned": Row(ours("jps", "prune: false"), Contender("warthog jps", "jps", "warthog_jps")),
    "jps_plus": Row(JPS_PLUS, Contender("warthog jps2+", "jps2+", "warthog_jps"), ALL),
    "scan_cells": Row(JPS, ours("jps", "scan: cells")),

    # Prepared searches.
    "subgoal": Row(SUBGOAL, WARTHOG_JPS2, ALL),
    "subgoal_ch": Row(SUBGOAL_CH, WARTHOG_JPS2, ALL),
    "subgoal_ch_gppc": Row(SUBGOAL_CH, SGCH, ALL, without=("random512-10-0",)),
    "hub_labels": Row(HUB_LABELS, WARTHOG_JPS2, ALL),
    "hpa": Row(HPA, ASTAR),

    # Any-angle searches.
    "anya": Row(at_any_angle(ours("anya")), RAYSCAN),
    "visibility": Row(at_any_angle(replace(ours("visibility"), prepares=True)), RAYSCAN),

    # The cost of an expansion, so that no setting is favoured.
    "even_high_g": expansion(HIGH_G, ASTAR),
    "even_weight": expansion(ours("wastar", "weight: 1.5"), ASTAR),
    "even_euclidean": expansion(ours("astar", "heuristic: euclidean"), ASTAR),
    "even_landmarks": expansion(ours("astar", "heuristic: landmarks"), ASTAR),
    "even_terrain": expansion(on_weights(ASTAR), ASTAR),
    "even_4_moves": expansion(with_4_moves(ASTAR), ASTAR),
    "dstar_lite": expansion(ours("dstar_lite"), HEAP),
    "xdp": expansion(ours("wastar", "priority: xdp"), HEAP),
    "xup": expansion(ours("wastar", "priority: xup"), HEAP),
    "mm": expansion(ours("mm"), HEAP),
    "nbs": expansion(ours("nbs"), HEAP),
    "bae": expansion(ours("bae"), HEAP),
    "arastar": expansion(ours("arastar"), HEAP),

    # What a plugin gets.
    "template": Row(TEMPLATE, ASTAR, FEW),

    # Another gridbench program, such as the last release.
    "other_astar": against_other(ASTAR),
    "other_binary_heap": against_other(HEAP),
    "other_dijkstra": against_other(DIJKSTRA),
    "other_wastar": against_other(ours("wastar", "weight: 1.5")),
    "other_greedy": against_other(ours("greedy"), SOME),
    "other_dstar_lite": against_other(ours("dstar_lite")),
    "other_jps": against_other(JPS, SOME),
    "other_jps_plus": against_other(JPS_PLUS, ALL),
    "other_subgoal": against_other(SUBGOAL, SOME),
    "other_subgoal_ch": against_other(SUBGOAL_CH, ALL),
    "other_hub_labels": against_other(HUB_LABELS, ALL),
}

# The rows of --weighted.
WEIGHTED_ROWS = {one.name: Row(one, ASTAR, ALL) for one in (JPSW, HPA, HUB_LABELS)}

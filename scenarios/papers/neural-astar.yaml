# The classical baselines of Neural A*, on the test split of the MP data set.
#
#   Yonetani, Taniai, Barekatain, Nishimura and Kanezaki, ICML 2021.
#
# Fetch the maps with: scripts/get-benchmarks mp
name: neural-astar
movement: {connectivity: 8, diagonal_cost: 1, corner_cutting: always}

problems:
  - map: {file: ../../data/mp/*.npz, array: arr_8}
    terrain: {1: free, 0: blocked}
    queries:
      goals: {array: arr_9}
      starts: {random: 5, distance: [55%..70%, 70%..85%, 85%..100%]}

algorithms:
  - name: astar
    label: A*
    heuristic: &h {name: sum, of: [chebyshev, {name: scaled, of: euclidean, by: 0.001}]}
  - {name: greedy, label: BF, heuristic: *h}
  - {name: wastar, label: WA*, weight: 4, reopen: false, heuristic: *h}

# The paper counts the goal as an expansion.
define:
  saved: max(0, 1 - (expanded + 1) / (baseline.expanded + 1))
  hmean: "map.saved > 0 ? 2 * map.optimal * map.saved / (map.optimal + map.saved) : 0"

# The starts are random, so these are not the paper's very queries. They are as many, on the same
# maps and goals, and so each figure is judged as it stands, and not by an interval over maps.
published:
  title: Yonetani, Taniai, Barekatain, Nishimura and Kanezaki 2021
  source: ICML, the MP data set
  baseline: A*
  tolerance: 1%
  same_queries: 12000
  not_run: [Neural BF, Neural A*]
  columns:
    - {title: Opt, metric: optimal}
    - {title: Exp, metric: saved}
    - {title: Hmean, metric: hmean}
  rows:
    - {algorithm: BF, figures: [65.8%, 44.1%, 44.8%]}
    - {algorithm: WA*, figures: [68.4%, 35.8%, 40.4%]}
    - {algorithm: Neural BF, figures: [75.5%, 45.9%, 52.0%]}
    - {algorithm: Neural A*, figures: [87.7%, 40.1%, 52.0%]}

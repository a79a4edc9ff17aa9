# Anya and Theta* against A* on the 156 maps of Dragon Age: Origins.
#
#   Harabor, Grastien, Öz and Aksakalli, JAIR 56, 2016, Tables 1 and 2.
#
# The paper does not state A*'s tie rule, whether it moves on corners, or which mean of ratios it
# takes. Its Theta* may pass where two obstacles touch, and ours may not.
name: anya
movement: {any_angle: true}

problems:
  - scen: ../../data/movingai/dao/*.scen
  # For the other rows: scripts/get-benchmarks sc1 bg512
  # - scen: ../../data/movingai/sc1/*.scen
  # - scen: ../../data/movingai/bg512/*.scen

algorithms:
  - {name: astar, tie_break: high_g, label: A*}
  - {name: anya, label: Anya}
  - {name: theta, label: Theta*}
  - {name: lazy_theta, label: Lazy Theta*}

published:
  - name: expansions
    title: Harabor et al. 2016, the expansions of A*
    source: JAIR 56, Table 1
    algorithm: A*
    tolerance: 5%
    not_run: [sc1, bg512]
    columns:
      - {title: Q1, metric: "expanded:p25"}
      - {title: Median, metric: "expanded:median"}
      - {title: Mean, metric: expanded}
      - {title: Q3, metric: "expanded:p75"}
    rows:
      - {title: DAO, where: {family: dao}, same_queries: 159465, figures: [622, 5880, 14080, 19150]}
      - title: StarCraft
        where: {family: sc1}
        same_queries: 198230
        figures: [4808, 26840, 50000, 70110]
      - title: Baldur's Gate II
        where: {family: bg512}
        same_queries: 93160
        figures: [166, 2019, 6302, 9170]

  - name: speedup
    title: Harabor et al. 2016, A*'s expansions over each search's
    source: JAIR 56, Table 2
    metric: "expanded_speedup:mean_of_ratios"
    baseline: A*
    tolerance: 5%
    not_run: [sc1, bg512]
    columns: [{algorithm: Anya}, {algorithm: Theta*}, {algorithm: Lazy Theta*}]
    rows:
      - {title: DAO, where: {family: dao}, same_queries: 159465, figures: [19.60, 1.05, 1.05]}
      - {title: StarCraft, where: {family: sc1}, same_queries: 198230, figures: [40.73, 1.27, 1.27]}
      - title: Baldur's Gate II
        where: {family: bg512}
        same_queries: 93160
        figures: [91.13, 1.95, 1.96]

  - name: length
    title: Harabor et al. 2016, how much shorter than A*'s paths
    source: JAIR 56, Table 2
    metric: "length_saving:mean_of_ratios"
    baseline: A*
    tolerance: 0.1%   # in points
    not_run: [sc1, bg512]
    columns: [{algorithm: Anya}, {algorithm: Theta*}, {algorithm: Lazy Theta*}]
    rows:
      - {title: DAO, where: {family: dao}, same_queries: 159465, figures: [4.34%, 4.27%, 4.22%]}
      - title: StarCraft
        where: {family: sc1}
        same_queries: 198230
        figures: [5.02%, 4.95%, 4.92%]
      - title: Baldur's Gate II
        where: {family: bg512}
        same_queries: 93160
        figures: [4.65%, 4.62%, 4.61%]

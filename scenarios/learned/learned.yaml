# A learned ranking inside focal search, on the test split of the MP data set. It needs the files
# (scripts/get-benchmarks mp) and the weights (python3 train.py ../../data/mp/*.npz).
plugins: [net.py]
movement: {diagonal_cost: 1, corner_cutting: always}

problems:
  - map: {file: ../../data/mp/*.npz, array: arr_8}
    terrain: {1: free, 0: blocked}
    queries:
      goals: {array: arr_9}
      starts: {random: 5, distance: [55%..70%, 70%..85%, 85%..100%]}

algorithms:
  - astar
  - {name: focal, weight: 2, label: plain}
  - {name: focal, weight: 2, rank: net, label: learned}

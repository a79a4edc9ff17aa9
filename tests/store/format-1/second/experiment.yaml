# results.h5 is this experiment as the second release wrote it: with a host's name, absolute paths,
# and the tables and columns that it added. Every later release must read it, so it is never made
# again.
name: second
problems:
  - scen: corner.scen
  - name: rooms
    map: {generate: rooms, width: 24, height: 24}
    queries: {random: 2}
algorithms: [astar, arastar, {name: nbs, count_necessary: true}]

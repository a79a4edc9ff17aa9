sources = files('client_test.c', 'memory_of_queries_test.c', 'processes_test.c')

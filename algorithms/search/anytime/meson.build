library_sources += files('arastar.c')

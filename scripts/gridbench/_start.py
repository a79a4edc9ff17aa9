"""What the gridbench program runs for a Python plugin: _start.py PLUGIN [FUNCTION]

It imports the package that it lies in, whichever other copy is installed.
"""

import os
import sys

if __name__ == "__main__":
    package = os.path.dirname(os.path.realpath(__file__))
    sys.path = [os.path.dirname(package)] + [folder for folder in sys.path if folder != package]
    from gridbench import _host

    sys.path = [os.path.dirname(sys.argv[1]), *sys.path[1:], sys.path[0]]
    _host.serve(*sys.argv[1:])

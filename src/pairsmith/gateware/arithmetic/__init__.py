"""One graph of ranged integers, with its adders, DSP tiles and pipeliner. It knows of no modulus.

A `Net` is wires, and a `Pipeliner` makes the cells between them, with a register where the clock needs one.
Each cell lies in a `Section`, and the sections become the modules of the HDL. A `Circuit` gives a graph the
ports of a unit. No cell keeps a value that no operation is using, so a circuit with nothing in flight
forgets all but its present inputs.
"""

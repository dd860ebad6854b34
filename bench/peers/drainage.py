"""Times a native peer on float32 heights: drainage.py richdem|fastscape FILE SIDE SPACING. Prints the second run's milliseconds."""
import sys
import time

import numpy as np

peer, path, side, spacing = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
heights = np.fromfile(path, dtype=np.float32).reshape(side, side)

if peer == "richdem":
    import richdem as rd

    for run in range(2):
        dem = rd.rdarray(heights.copy(), no_data=-9999)
        dem.geotransform = [0, spacing, 0, 0, 0, -spacing]
        start = time.perf_counter()
        # Without epsilon the filled pits would be flats that carry no flow, which is less work than ours.
        rd.FillDepressions(dem, epsilon=True, in_place=True)
        rd.FlowAccumulation(dem, method="D8")
else:
    import fastscapelib_fortran as fs

    fs.fastscape_init()
    fs.fastscape_set_nx_ny(side, side)
    fs.fastscape_setup()
    fs.fastscape_set_xl_yl((side - 1) * spacing, (side - 1) * spacing)
    fs.fastscape_set_dt(1.0)
    # m = 0.5, n = 1, one receiver, no diffusion and no deposition; all four edges are outlets.
    cells = np.ones(side * side)
    fs.fastscape_set_erosional_parameters(0.02 * cells, -1, 0.5, 1, 0 * cells, -1, 0, 0, -2)
    fs.fastscape_set_bc(1111)
    for run in range(2):
        fs.fastscape_init_h(heights.astype(np.float64).ravel())
        start = time.perf_counter()
        fs.flowroutingsingleflowdirection()
        fs.streampowerlawsingleflowdirection()

print("\n", 1000 * (time.perf_counter() - start))

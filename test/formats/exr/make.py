"""Writes the EXR files beside it with the reference library. Needs numpy, and OpenEXR's Python module and tools."""
import os
import subprocess

import Imath
import numpy as np
import OpenEXR

os.chdir(os.path.dirname(os.path.abspath(__file__)))
TYPES = {"uint32": Imath.PixelType.UINT, "float16": Imath.PixelType.HALF, "float32": Imath.PixelType.FLOAT}


def write(name, channels, compression, left=0, top=0, order=Imath.LineOrder.INCREASING_Y):
    rows, columns = next(iter(channels.values())).shape
    header = OpenEXR.Header(columns, rows)
    header["channels"] = {key: Imath.Channel(Imath.PixelType(TYPES[data.dtype.name])) for key, data in channels.items()}
    header["compression"] = Imath.Compression(getattr(Imath.Compression, f"{compression}_COMPRESSION"))
    header["dataWindow"] = Imath.Box2i(Imath.V2i(left, top), Imath.V2i(left + columns - 1, top + rows - 1))
    header["lineOrder"] = Imath.LineOrder(order)
    file = OpenEXR.OutputFile(f"{name}.exr", header)
    file.writePixels({key: data.tobytes() for key, data in channels.items()})
    file.close()


# The same as `pattern` in pictures.test.ts.
y, x = np.mgrid[0:37, 0:45]
half = np.where(x < 9, 100, (x * x + 3 * y * y + 5 * x * y) // 64 * 4 - 200).astype("f2")
single = half.astype("f4")

write("none-half", {"Y": half}, "NO")
write("rle-float", {"Y": single}, "RLE")
write("zips-upwards", {"height": half}, "ZIPS", -5, 7, Imath.LineOrder.DECREASING_Y)
write("pxr24-mixed", {"B": half * 0, "R": single}, "PXR24")
# A block that PIZ cannot shrink is stored plain, so these repeat the pattern until it can.
wide = np.tile(half, 7)
write("piz-float", {"Y": wide.astype("f4")}, "PIZ")
write("piz-mixed", {"A": wide * 0 + 1, "B": wide.astype("f4") * 0, "R": wide}, "PIZ")
write("dwaa", {"Y": half}, "DWAA")
# More than 16,384 different words make PIZ use its other wavelet.
write("piz-wide", {"Y": np.arange(600 * 32, dtype="u4").reshape(32, 600)}, "PIZ")
subprocess.run("exrmaketiled -t 32 24 -z zip pxr24-mixed.exr zip-tiles.exr".split(), check=True)
subprocess.run("exrmultipart -combine -i pxr24-mixed.exr::a zip-tiles.exr::b -o parts.exr".split(), check=True)
subprocess.run("exrmaketiled -t 32 24 -z b44 none-half.exr b44-tiles.exr".split(), check=True)
subprocess.run("exrmaketiled -t 48 40 -z dwab none-half.exr dwab-tiles.exr".split(), check=True)
for lossy in ["dwaa", "dwab-tiles", "b44-tiles"]:
    subprocess.run(f"exrmaketiled -z zip {lossy}.exr {lossy}-read.exr".split(), check=True)

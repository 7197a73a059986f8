exports_files(glob(["*.gcov"]))

filegroup(
    name = "testdata",
    srcs = glob(["**"]),
    visibility = ["//:__subpackages__"],
)

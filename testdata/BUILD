filegroup(
    name = "testdata",
    srcs = glob(["**"]),
    visibility = ["//:__subpackages__"],
)

exports_files(glob([
    "*.gcov",
    "instr/clang19/pgo/*",
    "recorded/*",
]))

filegroup(
    name = "runs",
    srcs = glob(["instr/clang19/pgo/*.profraw"]),
    visibility = ["//bazel/tests:__pkg__"],
)

filegroup(
    name = "testdata",
    srcs = glob(["**"]),
    visibility = ["//:__subpackages__"],
)

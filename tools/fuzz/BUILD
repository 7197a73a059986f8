load("//tools:build_defs.bzl", "afdo_library", "afdo_program", "afdo_tests")

exports_files(["corpus/gcda/stream"])

filegroup(
    name = "notes",
    srcs = glob(["corpus/gcno/*"]),
    visibility = ["//afdo/formats/gcda:__pkg__"],
)

afdo_library(
    name = "fuzz",
    deps = ["//:gcov_model"],
)

# libFuzzer supplies `main`, so this only links with --config=fuzz.
afdo_program(
    name = "fuzzer",
    srcs = ["fuzzer_main.cc"],
    tags = ["manual"],
    deps = [":fuzz"],
)

afdo_tests(
    name = "tests",
    data = glob(["corpus/**"]),
    deps = [":fuzz"],
)

load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

package(default_visibility = ["//afdo:formats_users"])

# What every format's reader and writer is written against.
afdo_library(
    name = "interface",
    srcs = [
        "inline_depth.cc",
        "relay.cc",
    ],
    hdrs = [
        "format.h",
        "inline_depth.h",
        "relay.h",
    ],
    deps = [
        "//afdo/io",
        "//gcov_model",
    ],
)

afdo_library(
    name = "formats",
    srcs = [
        "profile_io.cc",
        "source.cc",
    ],
    hdrs = [
        "profile_io.h",
        "source.h",
    ],
    deps = [
        ":interface",
        "//afdo/formats/gcda",
        "//afdo/formats/gcov",
        "//afdo/formats/instr",
        "//afdo/formats/llvm",
        "//afdo/formats/perf",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":formats"],
)

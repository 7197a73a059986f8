load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

package(default_visibility = [
    "//:__pkg__",
    "//afdo/analysis:__subpackages__",
    "//afdo/cli:__subpackages__",
    "//afdo/formats:__subpackages__",
    "//afdo/merge:__subpackages__",
    "//afdo/testing:__subpackages__",
    "//afdo/transform:__subpackages__",
    "//tools:__subpackages__",
])

# What every format's reader and writer is written against.
afdo_library(
    name = "interface",
    srcs = ["format.cc"],
    hdrs = [
        "format.h",
        "reader.h",
        "writer.h",
    ],
    deps = [
        "//afdo/io",
        "//gcov_model",
    ],
)

afdo_library(
    name = "formats",
    srcs = glob(
        ["*.cc"],
        exclude = [
            "format.cc",
            "*_test.cc",
        ],
    ),
    deps = [
        ":interface",
        "//afdo/formats/gcov",
        "//afdo/formats/llvm",
    ],
)

afdo_tests(
    name = "tests",
    deps = [":formats"],
)

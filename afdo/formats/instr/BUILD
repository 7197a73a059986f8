load("//tools:build_defs.bzl", "afdo_library")

afdo_library(
    name = "instr",
    visibility = ["//afdo:formats_users"],
    deps = [
        "//afdo/formats:interface",
        "//afdo/formats/llvm",
        "//gcov_model/instr",
        "//third_party:zlib",
    ],
)

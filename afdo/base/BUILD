load("//tools:build_defs.bzl", "afdo_library", "afdo_tests")

afdo_library(
    name = "base",
    visibility = ["//:__subpackages__"],
    deps = [
        "//third_party:iberty",
        "//third_party:json",
    ],
)

afdo_tests(
    name = "tests",
    tags = ["threads"],
    deps = [":base"],
)

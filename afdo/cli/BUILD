load("//tools:build_defs.bzl", "afdo_program")

# Each program is a short main on the package of its name.
[
    afdo_program(
        name = "afdo_" + main[:-len("_main.cc")],
        srcs = [main],
        visibility = ["//visibility:public"],
        deps = ["//afdo/cli/" + main[:-len("_main.cc")]],
    )
    for main in glob(["*_main.cc"])
]

filegroup(
    name = "programs",
    srcs = ["afdo_" + main[:-len("_main.cc")] for main in glob(["*_main.cc"])],
    visibility = ["//visibility:public"],
)

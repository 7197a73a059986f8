# From the top down. A layer's packages are visible to those in and above it.
LAYERS = [
    "cli",
    "driver",
    "analysis",
    "transform",
    "merge",
    "symbolize",
    "inputs",
    "formats",
    "binary",
    "io",
]

[
    package_group(
        name = layer + "_users",
        packages = [
            "//",
            "//afdo/testing",
            "//tools/...",
        ] + ["//afdo/%s/..." % above for above in LAYERS[:index + 1]],
    )
    for index, layer in enumerate(LAYERS)
]

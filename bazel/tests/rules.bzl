"""The rules, with the programs that the other tests use, so that nothing is compiled twice."""

load("//bazel:defs.bzl", "profile_rule")

afdo_profile = profile_rule("target")

"""Debian's cross compiler for AArch64, with the sysroot that ./run unpacks."""

def _arm_toolchain_impl(ctx):
    sysroot = ctx.os.environ.get("AFDO_ARM_SYSROOT")
    if not sysroot:
        fail("use `./run package` or `./run test-arm`, which set up the Arm libraries")
    gcc = ctx.execute(["aarch64-linux-gnu-g++", "-dumpversion"]).stdout.strip()
    ctx.symlink(sysroot + "/VERSIONS", "VERSIONS")
    ctx.template("BUILD", ctx.attr._build, {"%{gcc}": gcc, "%{sysroot}": sysroot})

arm_toolchain = repository_rule(
    implementation = _arm_toolchain_impl,
    attrs = {"_build": attr.label(default = "//tools/aarch64:toolchain.BUILD")},
    environ = ["AFDO_ARM_SYSROOT"],
)

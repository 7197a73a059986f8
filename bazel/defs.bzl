"""Rules that merge and check profiles in a build. See docs/bazel.md."""

# These weigh or judge each input by itself, so the root must see them all.
_PER_INPUT_OPTIONS = ["as-of", "date-from", "failure-mode", "half-life", "max-age", "normalize"]

# A shard of these would cut its value sites short, and choose a version too soon.
_INSTRUMENTATION_EXTENSIONS = ["profdata", "profraw", "proftext"]

# A file's name may hide its kind, so a shard refuses what it cannot sum exactly.
# No recording has samples of this event.
_SHARD_FLAGS = ["--verbatim", "--allow-empty", "--sample", "--event=none"]
_SHARD_COMMAND = """
"$@" && exit
echo "Only sampled profiles can be merged in shards. For recordings, set programs." \\
  "For LLVM instrumentation profiles, set fan_in = 0." >&2
exit 1
"""

def _merge(ctx, output, weighted_files, flags, command = 'exec "$@"'):
    inputs = ctx.actions.args()
    inputs.set_param_file_format("multiline")
    inputs.use_param_file("--input-files=%s", use_always = True)
    inputs.add_all(["%s,./%s" % (weight, file.path) for weight, file in weighted_files])
    ctx.actions.run_shell(
        command = command,
        tools = [ctx.executable._afdo_merge],
        arguments = [ctx.executable._afdo_merge.path, "--quiet", "--output=" + output.path] + flags + [inputs],
        inputs = [file for _, file in weighted_files] + ctx.files.data + ctx.files.programs,
        outputs = [output],
        mnemonic = "AfdoMerge",
        progress_message = "Merging " + output.short_path,
    )

def _sum_down_to(ctx, group, files, most):
    """Returns at most `most` files with the same exact, unweighted sum."""
    fan_in = ctx.attr.fan_in
    for level in range(len(files)):
        if len(files) <= most:
            break
        shards = []
        for start in range(0, len(files), fan_in):
            shard = ctx.actions.declare_file("%s.shards/%d-%d-%d" % (ctx.label.name, group, level, len(shards)))
            _merge(ctx, shard, [("1", file) for file in files[start:start + fan_in]], _SHARD_FLAGS, _SHARD_COMMAND)
            shards.append(shard)
        files = shards
    return files

def _as_one_argument(ctx, group, files):
    """Returns a directory of the files, which gets one share under --normalize."""
    if len(files) <= 1:
        return files
    directory = ctx.actions.declare_directory("%s.inputs/%d" % (ctx.label.name, group))
    paths = ctx.actions.args().add_all(files)
    paths.set_param_file_format("multiline")
    paths.use_param_file("%s", use_always = True)
    ctx.actions.run_shell(
        command = 'mkdir -p "$1"; while IFS= read -r path; do cp -- "$path" "$1/$((++n))-${path##*/}" || exit; done <"$2"',
        arguments = [directory.path, paths],
        inputs = files,
        outputs = [directory],
        mnemonic = "AfdoGather",
        use_default_shell_env = True,
    )
    return [directory]

def _option_of(flag):
    return flag.lstrip("-").split("=")[0].replace("_", "-")

def _can_shard(ctx, flags):
    # Recordings are added by address, and only then become counts.
    if not ctx.attr.fan_in or "program" in [_option_of(flag) for flag in flags]:
        return False
    extensions = [extension for file in ctx.files.srcs for extension in file.basename.split(".")[1:]]
    return not any([extension in _INSTRUMENTATION_EXTENSIONS for extension in extensions])

def _afdo_profile_impl(ctx):
    if ctx.attr.fan_in == 1 or ctx.attr.fan_in < 0:
        fail("fan_in must be 0, or 2 or more")
    weights = {target.label: weight for target, weight in ctx.attr.weights.items()}
    for label in weights:
        if label not in [source.label for source in ctx.attr.srcs]:
            fail("%s has a weight, but is not in srcs" % label)

    # A weight applied to an exact sum gives what it would on each of its
    # terms, so files of one weight are summed first, and rounded only once.
    groups = {}
    for source in ctx.attr.srcs:
        weight = weights.get(source.label, "1")
        key = (weight, source.label if ctx.attr.normalize else None)
        groups.setdefault(key, []).extend(source[DefaultInfo].files.to_list())

    flags = [ctx.expand_location(flag, ctx.attr.data) for flag in ctx.attr.flags]
    per_input = [flag for flag in flags if _option_of(flag) in _PER_INPUT_OPTIONS]
    if per_input and ctx.attr.normalize:
        fail("normalize = True sums each label first, so it cannot be used with " + per_input[0])
    flags += ["--normalize"] if ctx.attr.normalize else []
    flags += ["--gcc=%d" % ctx.attr.gcc] if ctx.attr.gcc else []
    flags += ["--program=" + file.path for file in ctx.files.programs]

    sharded = not per_input and _can_shard(ctx, flags)
    roots = []
    for group, ((weight, _), files) in enumerate(groups.items()):
        if ctx.attr.normalize:
            files = _sum_down_to(ctx, group, files, 1) if sharded else _as_one_argument(ctx, group, files)
        elif sharded:
            files = _sum_down_to(ctx, group, files, max(1, ctx.attr.fan_in // len(groups)))
        roots += [(weight, file) for file in files]
    output = ctx.outputs.out or ctx.actions.declare_file(ctx.label.name + ".afdo")
    _merge(ctx, output, roots, flags)
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

def profile_rule(cfg):
    """The rule, with afdo_merge built in that configuration."""
    return rule(
        implementation = _afdo_profile_impl,
        doc = "Merges profiles or recordings into one profile. Many sampled profiles take a tree of actions.",
        attrs = {
            "data": attr.label_list(allow_files = True, doc = "Files that `flags` name by $(location)."),
            "fan_in": attr.int(default = 64, doc = "The most inputs of one action; 0 for one flat merge."),
            "flags": attr.string_list(doc = "More options of afdo_merge, for the last action."),
            "gcc": attr.int(doc = "The major version of GCC to fit the output to."),
            "normalize": attr.bool(doc = "Makes each label's weight its share of the output."),
            "out": attr.output(doc = "The output; NAME.afdo by default."),
            "programs": attr.label_list(allow_files = True, doc = "The programs that ran in the recordings."),
            "srcs": attr.label_list(allow_files = True, allow_empty = False, mandatory = True),
            "weights": attr.label_keyed_string_dict(allow_files = True, doc = "Weights of labels in `srcs`."),
            "_afdo_merge": attr.label(default = Label("@afdo_merge_programs//:afdo_merge"), allow_single_file = True, executable = True, cfg = cfg),
        },
    )

afdo_profile = profile_rule("exec")

def _quote(word):
    return "'%s'" % word.replace("'", "'\\''")

def _afdo_overlap_test_impl(ctx):
    files = [ctx.executable._afdo_diff, ctx.file.baseline, ctx.file.profile]
    words = ["./" + file.short_path for file in files] + ["--min-overlap=" + ctx.attr.min_overlap]
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(script, "#!/bin/sh\nexec %s\n" % " ".join([_quote(word) for word in words]), is_executable = True)
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(files))]

afdo_overlap_test = rule(
    implementation = _afdo_overlap_test_impl,
    doc = "Fails if a profile has drifted too far from a baseline.",
    test = True,
    attrs = {
        "baseline": attr.label(allow_single_file = True, mandatory = True),
        "min_overlap": attr.string(mandatory = True, doc = "From 0 to 1, where 1 is identical."),
        "profile": attr.label(allow_single_file = True, mandatory = True),
        "_afdo_diff": attr.label(default = Label("@afdo_merge_programs//:afdo_diff"), allow_single_file = True, executable = True, cfg = "target"),
    },
)

# The project's structure. Each folder is one library, named after the last word of its path. It may
# include only what stands after it on its line: libraries of earlier lines, or single headers of
# them. `make lint` holds the sources and CONTRIBUTING.md to this table.
#
# A folder whose dependency is missing is built from its unavailable.c alone.

module(harness/core/base)
module(harness/core/model base)
module(harness/core/store base model)
module(harness/core/reader base model store)
module(harness/core/cupti base)

module(harness/suite/gpu base model)
module(harness/suite/machine base model gpu)
module(harness/suite/points base model store gpu)
module(harness/suite/trial base model cupti gpu machine points)
module(harness/suite/columns base model store machine points)
module(harness/suite/runner base model store cupti gpu machine points trial columns)
module(harness/suite/own base model store gpu machine points trial columns)
module(harness/suite base points trial)

module(harness/profiler/capture base model store reader)
module(harness/profiler/trace base model capture)
module(harness/profiler/inject base model cupti trace/messages.h)
module(harness/profiler/rules base model store capture)
module(harness/profiler/diagnosis base model store capture rules)

module(harness/analysis/summary base model store)
module(harness/analysis/compare base model store)
module(harness/analysis/checks base model store compare)
module(harness/analysis/fleet base model store compare checks)
module(harness/analysis/advise base model store)
module(harness/analysis/paper base model store reader compare)
module(harness/analysis/figures base model store)
module(harness/analysis/pages base model store capture rules diagnosis summary compare fleet figures)

module(harness/cli/arguments base points/descriptor.h)
module(harness/cli/commands/measuring base model store gpu machine points columns runner own capture trace diagnosis summary arguments)
module(harness/cli/commands/reading base model store reader capture diagnosis summary compare checks fleet advise paper figures pages arguments)
module(harness/cli/commands base model store diagnosis compare checks arguments measuring reading)

module(kernels gpu/pattern.h)
module(bench base model suite commands/program.h kernels)

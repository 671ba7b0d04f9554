#include "tests/support/small_run.h"

#include "harness/core/store/run.h"
#include "tests/support/recorded.h"
#include "tests/support/scratch.h"

#include <sys/stat.h>

const char *small_run(const char *name)
{
    const char *folder = scratch_path(name);
    mkdir(folder, 0700);
    put_in(folder, "run.csv",
           METADATA_HEADER "\nformat_version,1\ncomplete,true\nmode,full\nlabel,\n"
                           "started,2025-01-01T00:00:00Z\nseconds,37.81\ngpu_name,Small GPU\n"
                           "sm_mhz,1980\nmemory_bytes,16000000000\nmig,false\nseed,1\n");
    put_in(folder, "experiments.csv", EXPERIMENTS_HEADER "\nsweep,latency,Why?,So.\n");
    put_in(folder, "columns.csv",
           "experiment,column,role,unit,better,description"
           "\nsweep,variant,key,,,\nsweep,step,key,count,,\n"
           "sweep,status,detail,,,\nsweep,cycles,result,cycles,lower,\n"
           "sweep,cycles_low,detail,cycles,,\n"
           "sweep,cycles_high,detail,cycles,,\n");
    put_in(folder, "summary.csv",
           SUMMARY_HEADER ",pct_of_peak,headline\n"
                          "sweep,read_rate,1000,999,1001,GB/s,higher,ceiling,device,,,\n"
                          "sweep,launch_wait_us,10,10,10,us,lower,cost,host,,,\n");
    put_in(folder, "sweep.csv",
           "variant,step,status,cycles,cycles_low,cycles_high\n"
           "a,1,ok,100,99,101\na,2,ok,200,199,201\na,3,ok,300,299,301\n");
    return folder;
}

void expect_told(struct outcome_of_program outcome, int status, const char *part)
{
    cr_expect_eq(outcome.status, status, "status %d, after: %s", outcome.status, outcome.err);
    cr_expect(strstr(outcome.err, part), "no '%s' in: %s", part, outcome.err);
}

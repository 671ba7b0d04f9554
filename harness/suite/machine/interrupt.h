#pragma once

/* From here on SIGINT, SIGTERM and SIGHUP ask the run to stop, and no longer end the process. */
void interrupt_watch(void);

/* The signal that asked, or 0. */
int interrupt_signal(void);

/* The library's process-wide locks, which a forked child always finds free. */
#ifndef LW_CORE_LOCK_H
#define LW_CORE_LOCK_H

/* Guards the tables that all contexts share. Not recursive. */
void lw_lock(void);
void lw_unlock(void);

/* Around short work that a child could not survive the middle of. Above all that is the dynamic loader's, whose locks
 * and lists a fork copies as they are. Many threads may do so at once, but not under lw_lock. */
void lw_hold_off_forks(void);
void lw_allow_forks(void);

#endif

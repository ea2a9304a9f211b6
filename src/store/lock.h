/* A lock that is a file, since flock is off or local to one node on many shared file systems. */
#pragma once

/* Waits for it. A lock that stays for many seconds is a dead process's, and is taken over. */
void lock_take(const char *path);
void lock_release(const char *path);

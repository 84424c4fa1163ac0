"""Time: the runs, the slider's steps and undo in the kernel, and the clock in the browser."""

"""What a command must settle before it starts other processes."""

import signal


def keep_exit_statuses() -> None:
    """A parent may have left SIGCHLD ignored. Children would then vanish as they end, with their exit status."""
    if hasattr(signal, "SIGCHLD") and signal.getsignal(signal.SIGCHLD) is signal.SIG_IGN:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)

"""What can be known about a program without running it. Nothing here names an op: ops answer through interfaces."""

"""The first process in a new network namespace. Usage: enter.py CHANNEL PORT [COMMAND...]

It brings loopback up, hands a listening socket to the test over the descriptor CHANNEL, and becomes COMMAND.
"""

import fcntl
import os
import socket
import struct
import sys

SET_INTERFACE_FLAGS = 0x8914
UP = 0x1

channel, port, *command = sys.argv[1:]
with socket.socket() as control:
    fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
with socket.socket(fileno=int(channel)) as test, socket.create_server(("127.0.0.1", int(port))) as listener:
    socket.send_fds(test, [b"."], [listener.fileno()])
os.execv(command[0], command)

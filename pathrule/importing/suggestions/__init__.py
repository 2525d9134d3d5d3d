"""What imported text could do better as a record. A wrong suggestion costs more than a missed one."""

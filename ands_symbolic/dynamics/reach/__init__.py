"""``reach``: whether all trajectories from a box avoid a condition, or end in one."""

from ragtrial._keeper import SILENCE_SECONDS, Keeper


def reserve(keeper, shard, usd):
    return keeper.answer(shard, {"kind": "reserve", "amount": {"calls": 1, "usd": usd}})


def test_a_call_waits_while_a_hold_may_yet_leave_enough():
    keeper = Keeper({"usd": 10, "calls": None}, [{"usd": 3}])
    hold = reserve(keeper, "1/2", 4)["held"]
    assert reserve(keeper, "2/2", 4) == "wait"
    keeper.answer("1/2", {"kind": "settle", "hold": hold, "amount": {"calls": 1, "usd": 1}})
    assert reserve(keeper, "2/2", 7)["used_up"]["usd"] == 4
    assert "used_up" in reserve(keeper, "1/2", 1)


def test_the_holds_of_a_dead_shard_count_at_their_worst():
    now = [0]
    keeper = Keeper({"usd": 10}, [], lambda: now[0])
    reserve(keeper, "1/3", 4), reserve(keeper, "2/3", 4)
    keeper.begin("1/3")
    assert reserve(keeper, "3/3", 4) == "wait"
    now[0] = SILENCE_SECONDS + 1
    assert reserve(keeper, "3/3", 4)["used_up"]["usd"] == 8


def test_shards_take_turns_at_each_endpoint():
    keeper = Keeper({}, [], lambda: 100)
    asked = [("1/2", "a"), ("2/2", "a"), ("1/2", "b"), ("1/2", "a")]
    waits = [keeper.answer(s, {"kind": "pace", "endpoint": e, "gap": 2}) for s, e in asked]
    assert waits == [0, 2, 0, 4]

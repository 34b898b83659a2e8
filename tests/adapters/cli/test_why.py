def test_one_command_tells_why_a_value_is_what_it_is(kiledger, seln):
    seln.call("send_batch", ["damage Mei 1", "undo", "damage Mei 2 from [red]falling"])

    assert kiledger("why Mei aura -n 3").splitlines() == [
        "Mei's Aura now: 3",
        "",
        "Session 1, Scene 1",
        "    7  5 → 3",
        "       Mei takes 2 damage ([red]falling): 2 from Aura.  (Storyteller)",
        "    6  4 → 5  [void]",
        "       Entry 5 is voided. It was Storyteller's: “Mei takes 1 damage: 1 from Aura.”"
        "  (Storyteller)",
        "    5  5 → 4  [voided by 6]",
        "       Mei takes 1 damage: 1 from Aura.  (Storyteller)",
        "",
        "For earlier changes, add --before 5.",
    ]
    assert kiledger("why Mei aura --at 5").startswith("Mei's Aura then: 4\n")
    assert [c["entry"] for c in kiledger.json("why Mei --before 5")["changes"]] == [2]
    assert "could be Air Charge or" in kiledger.fails("why Mei charge")

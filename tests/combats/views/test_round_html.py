from django.utils import translation

from combats.audiences.round_html import changes_in, round_parts
from rpgcombat.rules import commands


def test_a_rendered_round_is_reused_only_for_the_same_reader_and_the_same_steps(
    table, django_assert_num_queries
):
    table.decide(commands.SetGauge(table["Loup A"].id, "hp", 37))
    table.resolve()
    scene = table.scene()
    assert "from 45 to 37" in round_parts(scene, 1)["round-1"]
    with django_assert_num_queries(1):
        assert list(round_parts(scene, 1)) == ["round-1"]
        assert changes_in(scene, 1)[0].amount == -8
    assert "from 45 to 37" not in round_parts(table.scene(gm=False), 1)["round-1"]
    with translation.override("fr"):
        assert "de 45 à 37" in round_parts(scene, 1)["round-1"]
    table.decide(commands.Narrate("Au tour suivant."))
    assert "Undone" not in round_parts(table.scene(), 2)["round-2"]
    table.undo(2)
    assert "Undone: a narration" in round_parts(table.scene(), 2)["round-2"]

"""Waterways tables, as a person might write them."""


def reach(number, *rows, width=6, **more):
    """Each row is x, y and height."""
    return {"id": number, "line": [[*row, width, 1, 2] for row in rows], **more}


def square(west, north, side):
    return [[west, north], [west + side, north], [west + side, north + side], [west, north + side]]


def bare():
    """Two springs meet, pass through a lake with an island, fall, split, rejoin and reach the sea.
    Only the geometry says so."""
    return {
        "reaches": [reach(1, (100, 50, 60), (200, 150, 50), width=1.4),
                    reach(2, (300, 50, 70), (200, 150, 50)),
                    reach(3, (200, 150, 50), (200, 310, 40)),
                    reach(4, (200, 490, 40), (200, 560, 39), (200, 564, 29), (200, 600, 28)),
                    reach(5, (200, 600, 28), (150, 650, 20), (200, 700, 10)),
                    reach(6, (200, 600, 28), (250, 650, 20), (200, 700, 10)),
                    reach(7, (200, 700, 10), (200, 910, 0), width=20)],
        "lakes": [{"id": 9, "level_m": 40, "outline": square(100, 300, 200),
                   "holes": [square(120, 380, 40)]}],
        "sea": {"outlines": [square(-500, 900, 2000)]},
        "grid": {"columns": 100, "rows": 250, "texel_m": 4}}


def spelled_out():
    table = bare()
    table["reaches"][0]["to"] = {"kind": "confluence", "reaches": [3]}
    table["reaches"][2]["to"] = table["reaches"][3]["from"] = {"kind": "lake", "id": 9}
    table["reaches"][6]["to"] = {"kind": "sea", "at": [200, 910]}
    table["lakes"][0] |= {"inflows": [3], "outflow": 4}
    return table | {"version": 1, "center": [47, 75], "credits": "Drawn by hand", "falls": [
        {"reach": 4, "lip": [200, 560, 39], "foot": [200, 564], "why": "step"}]}


def surveyed():
    """A river 60 m wide runs south through a pool, past a pier and an islet, and into the sea. A
    brook joins it, and beside it lies a canal that is a plain polygon."""
    def bank(x, y, kind):
        return [x, y, 0, kind, 0, -0.5, y / 2000, 1, 1] if kind == 1 else [x, y, 0, kind, 0, 0, 0]
    west = [bank(170, 20, 1), bank(170, 200, 2), bank(100, 200, 2), bank(100, 400, 2),
            bank(170, 400, 1), bank(170, 600, 1), bank(190, 600, 1), bank(190, 604, 1),
            bank(170, 604, 1), bank(170, 900, 3)]
    east = [bank(230, 900, 1), bank(230, 400, 2), bank(300, 400, 2), bank(300, 200, 2),
            bank(230, 200, 1), bank(230, 20, 1)]
    sea = [[-500, 900], [-500, 2900], [1500, 2900], [1500, 900]]
    islet = [bank(x, y, 1) for x, y in square(215, 700, 6)]
    return {
        "version": 2, "center": [47, 75], "grid": {"columns": 40, "rows": 64, "texel_m": 16},
        "reaches": [reach(1, (200, 50, 0), (200, 300, 0), (200, 500, 0), width=18, source_id=7),
                    reach(2, (400, 450, 0), (300, 520, 0), (200, 500, 0), width=20),
                    reach(3, (200, 500, 0), (200, 960, 0), width=18, source_id=7),
                    reach(4, (505, 110, 0), (505, 290, 0), width=10, to={"kind": "sink"})],
        "channels": [{"id": 1, "outline": [[500, 100], [510, 100], [510, 300], [500, 300]]}],
        "sea": {"outlines": [west + sea + east, islet]}}

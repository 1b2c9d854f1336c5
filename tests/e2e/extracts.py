"""OpenStreetMap extracts that the tests draw, in metres."""

from xml.sax.saxutils import quoteattr

from made import box


def tags(pairs):
    """A double underscore in a key stands for a colon."""
    return "".join(f"<tag k={quoteattr(key.replace('__', ':'))} v={quoteattr(str(value))}/>"
                   for key, value in pairs.items())


class Extract:
    """As an editor saves it, with nodes whose ids count down."""

    def __init__(self, frame):
        self.frame, self.nodes, self.ways, self.relations = frame, {}, [], []

    def node(self, at, **pairs):
        return self.nodes.setdefault(tuple(at), (9000 - len(self.nodes), tags(pairs)))[0]

    def way(self, points, **pairs):
        refs = "".join(f'<nd ref="{self.node(at)}"/>' for at in points)
        self.ways.append(f'<way id="{len(self.ways) + 1}">{refs}{tags(pairs)}</way>')
        return len(self.ways)

    def area(self, *corners, **pairs):
        return self.way([*box(*corners), box(*corners)[0]], **pairs)

    def multipolygon(self, outer, inner=(), **pairs):
        members = "".join(f'<member type="way" ref="{way}" role="{role}"/>'
                          for role, ways in (("outer", outer), ("inner", inner)) for way in ways)
        self.relations.append(f'<relation id="{len(self.relations) + 1}">{members}'
                              f'{tags({"type": "multipolygon", **pairs})}</relation>')

    def xml(self, half_side=None):
        """With a size, it is clipped to that square: it says so, and lacks the nodes outside."""
        bounds = ""
        if half_side:
            (west, _), (east, _), (_, south), (_, north) = self.frame.degrees(
                [(-half_side, 0), (half_side, 0), (0, -half_side), (0, half_side)])
            bounds = f'<bounds minlon="{west}" minlat="{south}" maxlon="{east}" maxlat="{north}"/>'
        kept = [at for at in self.nodes if not half_side or max(map(abs, at)) < half_side]
        nodes = "".join(f'<node id="{self.nodes[at][0]}" lon="{x:.7f}" lat="{y:.7f}">'
                        f"{self.nodes[at][1]}</node>"
                        for at, (x, y) in zip(kept, self.frame.degrees(kept)))
        return (f'<?xml version="1.0"?><osm version="0.6">{bounds}{nodes}'
                f'{"".join(self.ways + self.relations)}</osm>')

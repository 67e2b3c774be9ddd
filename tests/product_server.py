"""Someone else's product search, whose reply depends on the term. With a port, it serves HTTP."""

import json
import os
import sys
import time

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

FINE = {"status": False}
KETTLE = {
    "productID": "00417",
    "productName": "Kettle",
    "productDescription": "Fast",
    "productPrice": "$1,020.50",
}
REPLIES = {
    "kettle": {
        "error": FINE,
        "data": [KETTLE, {"productID": 9, "productName": "Lid"}, {"productName": "No id"}],
    },
    "empty": {"error": FINE, "data": []},
    "flagged": {"error": {"status": True, "message": "none"}, "data": [KETTLE]},
    "status": {"error": {"status": 404}},
    "unavailable": {"error": {"status": 503, "message": "Service unavailable"}},
    "refused": {"success": False, "message": "Invalid key", "data": []},
    "no data": {"error": FINE},
    "no fields": {"data": [{"id": 1}]},
}
server = MCPServer("shop", log_level="CRITICAL")


@server.tool(name=os.environ.get("TOOL", "search_product"))
def search_product(proname: str) -> str:
    if proname.startswith("raise "):
        raise ToolError(proname.removeprefix("raise "))
    if proname == "crash":
        os._exit(1)
    time.sleep(5 * (proname == "slow"))
    return json.dumps(REPLIES[proname]) if proname in REPLIES else "<html>"


if __name__ == "__main__":
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1])) if sys.argv[1:] else server.run()

title: "Monsters of Darwin: variety and power creep"
kind: campaign
game: monsters_of_darwin
matches: 20
campaigns: 200

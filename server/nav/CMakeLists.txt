redoubt_module(nav
  SOURCES bake.cpp bypass.cpp carver.cpp convex_partition.cpp field.cpp lanes.cpp links.cpp
          mesh.cpp pathfinder.cpp pathfinder_tile.cpp polygons.cpp router.cpp solids.cpp
          survey.cpp voxelize.cpp voxels.cpp
  PUBLIC Redoubt::core
  PRIVATE Recast::Recast Recast::DetourTileCache Recast::Detour)

# The public Terrain Tiles set, and the credit that its providers require, in their own wording.
url: https://s3.amazonaws.com/elevation-tiles-prod/terrarium/{z}/{x}/{y}.png
credits:
  - Terrain Tiles by Mapzen (https://github.com/tilezen/joerd/blob/master/docs/attribution.md)
  - 3DEP, GMTED2010 and SRTM data courtesy of the U.S. Geological Survey
  - "ETOPO1: U.S. National Oceanic and Atmospheric Administration"
  - "ArcticDEM: DEM(s) were created from DigitalGlobe, Inc., imagery and funded under National Science Foundation awards 1043681, 1559691, and 1542736"
  - "Australia: © Commonwealth of Australia (Geoscience Australia) 2017"
  - "Austria: © offene Daten Österreichs – Digitales Geländemodell (DGM) Österreich"
  - "Canada: Contains information licensed under the Open Government Licence – Canada"
  - "Europe: Produced using Copernicus data and information funded by the European Union - EU-DEM layers"
  - "Mexico: Source: INEGI, Continental relief, 2016"
  - "New Zealand: Copyright 2011 Crown copyright (c) Land Information New Zealand and the New Zealand Government. All rights reserved"
  - "Norway: © Kartverket"
  - "United Kingdom: © Environment Agency copyright and/or database right 2015. All rights reserved"

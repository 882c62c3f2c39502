<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="adcdf0fd" kind="dead-link" delay-ms="0">
    <Message>404 for GET /undefined</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>tab:Tools</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>tab "Tools"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>checkbox#8</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>checkbox 8 of 27</Value></Property>
      <Property><Name>Twins</Name><Value>27</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:new_image#2</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "new image"</Value></Property>
      <Property><Name>Twins</Name><Value>2</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:new_journal</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "new journal"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>checkbox#4</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>checkbox 4 of 27</Value></Property>
      <Property><Name>Twins</Name><Value>27</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:new_image</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "new image"</Value></Property>
      <Property><Name>Twins</Name><Value>2</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>canvas#2</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>canvas 2 of 2</Value></Property>
      <Property><Name>Twins</Name><Value>2</Value></Property>
      <Property><Name>At</Name><Value>82%,2%</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>button:Show_preview_pane_-_[alt-P]#3</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Show preview pane - [alt-P]"</Value></Property>
      <Property><Name>Twins</Name><Value>3</Value></Property>
    </Attributes>
  </Step>
</Testcase>
